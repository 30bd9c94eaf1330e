import type { BM25Params } from '@orama/orama';
import { COUNT_MASK, ID_SHIFT, PROMINENCE_MASK, PROMINENCE_SHIFT } from './postings.ts';
import type { View } from './view.ts';

/** What a step of prominence adds, where one mention in a body of average length adds 1. */
const PROMINENCE_STEP = 0.3;

/** One query's BM25 scores, in arrays that the next query uses again. */
export class Scores {
  /** By passage id. */
  values = new Float32Array(0);
  /** The first `count` are the passages that have a score. */
  ids = new Uint32Array(0);
  count = 0;

  /** Scores the visible passages in `lists`, which are the postings of the query's terms. */
  compute(lists: Uint32Array[], view: View, relevance: Required<BM25Params>): void {
    if (this.values.length < view.lengths.length) {
      this.values = new Float32Array(view.lengths.length);
      this.ids = new Uint32Array(view.lengths.length);
    } else this.#clear();
    this.count = 0;
    const { k, b } = relevance;
    for (const list of lists) {
      const holders = countVisible(list, view.lengths);
      if (holders === 0) continue;
      const rarity = Math.log(1 + (view.count - holders + 0.5) / (holders + 0.5));
      const perTerm = (k * b * view.count) / view.totalLength;
      this.#add(list, view.lengths, rarity * (k + 1), rarity * PROMINENCE_STEP, k * (1 - b), perTerm);
    }
  }

  #clear(): void {
    const { values, ids, count } = this;
    if (count * 16 > values.length) values.fill(0);
    else for (let at = 0; at < count; at++) values[ids[at] ?? 0] = 0;
  }

  #add(list: Uint32Array, lengths: Uint16Array, most: number, step: number, base: number, perTerm: number): void {
    const { values, ids } = this;
    let found = this.count;
    for (let at = 0; at < list.length; at++) {
      const posting = list[at] ?? 0;
      const id = posting >>> ID_SHIFT;
      const length = lengths[id] ?? 0;
      if (length === 0) continue;
      const count = posting & COUNT_MASK;
      const prominence = (posting >>> PROMINENCE_SHIFT) & PROMINENCE_MASK;
      const before = values[id] ?? 0;
      if (before === 0) ids[found++] = id;
      values[id] = before + (most * count) / (count + base + perTerm * length) + step * prominence;
    }
    this.count = found;
  }
}

function countVisible(list: Uint32Array, lengths: Uint16Array): number {
  let count = 0;
  for (let at = 0; at < list.length; at++) if (lengths[(list[at] ?? 0) >>> ID_SHIFT] !== 0) count++;
  return count;
}
