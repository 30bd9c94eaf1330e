import { withRoom16 } from './arrays.ts';
import type { PassageTable } from './passage-table.ts';
import type { Scope } from './passage.ts';

/**
 * The passages that one scope may see. Ranking takes all its statistics from here, so that neither a denied note nor
 * a removed one leaves a trace in any score.
 */
export class View {
  /** By passage id; 0 for one that is denied or removed. */
  lengths: Uint16Array = new Uint16Array(0);
  count = 0;
  totalLength = 0;

  #nextId = 1;
  #removals = 0;

  /** Takes in what the table has gained and lost since the last call. */
  update(table: PassageTable, scope: Scope): void {
    this.lengths = withRoom16(this.lengths, table.nextId);
    for (; this.#removals < table.removed.length; this.#removals++) this.#set(table.removed[this.#removals] ?? 0, 0);
    let source = -1;
    let isAllowed = false;
    for (; this.#nextId < table.nextId; this.#nextId++) {
      const id = this.#nextId;
      if (table.lengthOf(id) === 0) continue;
      if (table.sourceNumberOf(id) !== source) {
        source = table.sourceNumberOf(id);
        isAllowed = scope.maySearch(table.sourceOf(id));
      }
      if (isAllowed) this.#set(id, table.lengthOf(id));
    }
  }

  #set(id: number, length: number): void {
    const old = this.lengths[id] ?? 0;
    this.count += Math.sign(length) - Math.sign(old);
    this.totalLength += length - old;
    this.lengths[id] = length;
  }
}
