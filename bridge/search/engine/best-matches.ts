import type { TokenScore } from '@orama/orama';
import type { PassageTable } from './passage-table.ts';

/** Each further passage of a note keeps this share of the weight of the one before. */
const REPEAT_WEIGHT = 0.6;

/** Keeps the best `size` of the passages that it is offered. */
export class Leaders {
  readonly #table: PassageTable;
  #size: number;
  /** A heap, with the worst at its root. */
  readonly #ids: number[] = [];
  readonly #scores: number[] = [];
  readonly #keys: number[] = [];

  constructor(table: PassageTable, size: number) {
    this.#table = table;
    this.#size = size;
  }

  get ids(): number[] {
    return this.#ids;
  }

  /** A score below this has no chance. */
  get bar(): number {
    return this.#ids.length === this.#size ? (this.#scores[0] ?? 0) : 0;
  }

  /** Nor has a score at the bar, with a tie key above this. */
  get barKey(): number {
    return this.#keys[0] ?? 0;
  }

  /** Whether the passage would get in. */
  wants(id: number, score: number): boolean {
    return this.#ids.length < this.#size || !this.#isWorse(id, score, this.#table.tieKeys[id] ?? 0, 0);
  }

  /** For a passage that it `wants`. */
  take(id: number, score: number): void {
    const ids = this.#ids;
    const scores = this.#scores;
    const keys = this.#keys;
    const key = this.#table.tieKeys[id] ?? 0;
    const isFull = ids.length === this.#size;
    let at = isFull ? 0 : ids.length;
    while (!isFull && at > 0 && this.#isWorse(id, score, key, (at - 1) >> 1)) at = this.#move((at - 1) >> 1, at);
    for (let child = 1; isFull && child < ids.length; child = at * 2 + 1) {
      const other = child + 1;
      if (other < ids.length && this.#isWorse(ids[other] ?? 0, scores[other] ?? 0, keys[other] ?? 0, child)) child++;
      if (this.#isWorse(id, score, key, child)) break;
      at = this.#move(child, at);
    }
    ids[at] = id;
    scores[at] = score;
    keys[at] = key;
  }

  /** Those at the bar of a full list may be any few of many equals: this drops them, down to a list of `least`. */
  dropTies(least: number): void {
    const { bar } = this;
    while (this.#size > least && this.#scores[0] === bar) {
      this.#size--;
      this.#keys.pop();
      // The last takes the worst one's place.
      this.take(this.#ids.pop() ?? 0, this.#scores.pop() ?? 0);
    }
  }

  #isWorse(id: number, score: number, key: number, at: number): boolean {
    if (score !== this.#scores[at]) return score < (this.#scores[at] ?? 0);
    return key === this.#keys[at] ? this.#table.breakTie(id, this.#ids[at] ?? 0) > 0 : key > (this.#keys[at] ?? 0);
  }

  #move(from: number, to: number): number {
    this.#ids[to] = this.#ids[from] ?? 0;
    this.#scores[to] = this.#scores[from] ?? 0;
    this.#keys[to] = this.#keys[from] ?? 0;
    return from;
  }
}

export function sortByRank(scored: TokenScore[], table: PassageTable): TokenScore[] {
  return scored.sort((a, b) => b[1] - a[1] || table.breakTie(a[0], b[0]));
}

/** The best `limit`, in order, with at most `perNote` passages of a note: its best, and marked down those that `mayFollow`. */
export function spread(
  scored: TokenScore[],
  table: PassageTable,
  { limit, perNote }: { limit: number; perNote: number },
  mayFollow: (id: number) => boolean,
): TokenScore[] {
  const taken = new Map<number, number>();
  const kept: TokenScore[] = [];
  let leaders = 0;
  for (const entry of sortByRank(scored, table)) {
    if (leaders === limit) break;
    const id = entry[0];
    const source = table.sourceNumberOf(id);
    const before = table.isMessage(id) ? 0 : (taken.get(source) ?? 0);
    if (before > 0 && (before === perNote || !mayFollow(id))) continue;
    if (before === 0) leaders++;
    taken.set(source, before + 1);
    kept.push(before === 0 ? entry : [id, entry[1] * REPEAT_WEIGHT ** before]);
  }
  return sortByRank(kept, table).slice(0, limit);
}
