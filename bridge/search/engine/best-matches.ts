import type { TokenScore } from '@orama/orama';
import type { PassageTable } from './passage-table.ts';

/** Each further passage of a note keeps this share of the weight of the one before. */
const REPEAT_WEIGHT = 0.6;

/** Keeps the best `size` of the passages that it is offered. */
export class Leaders {
  /** A score below this has no chance. */
  bar = 0;

  readonly #table: PassageTable;
  readonly #size: number;
  /** A heap, with the worst at its root. */
  readonly #ids: number[] = [];
  readonly #scores: number[] = [];

  constructor(table: PassageTable, size: number) {
    this.#table = table;
    this.#size = size;
  }

  get ids(): number[] {
    return this.#ids;
  }

  /** `admits` may be slow: it is asked only about a passage that would get in. */
  offer(id: number, score: number, admits: (id: number) => boolean): void {
    const ids = this.#ids;
    const isFull = ids.length === this.#size;
    if ((isFull && this.#isWorse(id, score, 0)) || !admits(id)) return;
    let at = isFull ? 0 : ids.length;
    while (!isFull && at > 0 && this.#isWorse(id, score, (at - 1) >> 1)) at = this.#move((at - 1) >> 1, at);
    for (let child = 1; isFull && child < ids.length; child = at * 2 + 1) {
      if (child + 1 < ids.length && this.#isWorse(ids[child + 1] ?? 0, this.#scores[child + 1] ?? 0, child)) child++;
      if (this.#isWorse(id, score, child)) break;
      at = this.#move(child, at);
    }
    ids[at] = id;
    this.#scores[at] = score;
    if (ids.length === this.#size) this.bar = this.#scores[0] ?? 0;
  }

  #isWorse(id: number, score: number, at: number): boolean {
    const other = this.#scores[at] ?? 0;
    return score < other || (score === other && this.#table.breakTie(id, this.#ids[at] ?? 0) > 0);
  }

  #move(from: number, to: number): number {
    this.#ids[to] = this.#ids[from] ?? 0;
    this.#scores[to] = this.#scores[from] ?? 0;
    return from;
  }
}

export function sortByRank(scored: TokenScore[], table: PassageTable): TokenScore[] {
  return scored.sort((a, b) => b[1] - a[1] || table.breakTie(a[0], b[0]));
}

/** Best first, with at most `perNote` passages of a note: its best, and marked down those that `mayFollow`. */
export function spread(
  scored: TokenScore[],
  table: PassageTable,
  perNote: number,
  mayFollow: (id: number) => boolean,
): TokenScore[] {
  const taken = new Map<number, number>();
  const kept: TokenScore[] = [];
  for (const entry of sortByRank(scored, table)) {
    const id = entry[0];
    const source = table.sourceNumberOf(id);
    const before = table.isMessage(id) ? 0 : (taken.get(source) ?? 0);
    if (before > 0 && (before === perNote || !mayFollow(id))) continue;
    taken.set(source, before + 1);
    kept.push(before === 0 ? entry : [id, entry[1] * REPEAT_WEIGHT ** before]);
  }
  return sortByRank(kept, table);
}
