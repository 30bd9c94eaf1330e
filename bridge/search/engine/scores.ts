import type { BM25Params } from '@orama/orama';
import { COUNT_MASK, ID_SHIFT, PROMINENCE_MASK, PROMINENCE_SHIFT } from './postings.ts';
import { BONUS, MENTIONS, PROMINENCE } from './prominence.ts';
import type { View } from './view.ts';

/** One query's BM25F scores, in arrays that the next query uses again. */
export class Scores {
  /** By passage id. */
  values = new Float32Array(0);
  /** The first `count` are the passages that have a score. */
  ids = new Uint32Array(0);
  count = 0;
  #lists: Uint32Array[] = [];

  /** Scores the visible passages in `lists`, which are the postings of the query's terms. */
  compute(lists: Uint32Array[], view: View, { k, b }: Required<BM25Params>): void {
    this.#clear(view.lengths.length);
    this.#lists = lists;
    for (const list of lists) {
      const holders = countVisible(list, view.lengths);
      if (holders === 0) continue;
      const rarity = Math.log(1 + (view.count - holders + 0.5) / (holders + 0.5));
      this.#add(list, view.lengths, rarity, k, 1 - b, (b * view.count) / view.totalLength);
    }
  }

  /** Whether the passage's own text or heading has a term of the query, and not only its context or asides. */
  matchesOnItsOwn(id: number): boolean {
    return this.#lists.some((list) => {
      const posting = postingOf(list, id);
      return (posting & COUNT_MASK) > 0 || ((posting >>> PROMINENCE_SHIFT) & PROMINENCE_MASK) >= PROMINENCE.topic;
    });
  }

  #clear(size: number): void {
    const { values, ids, count } = this;
    if (values.length < size) {
      this.values = new Float32Array(size);
      this.ids = new Uint32Array(size);
    } else if (count * 16 > values.length) values.fill(0);
    else for (let at = 0; at < count; at++) values[ids[at] ?? 0] = 0;
    this.count = 0;
  }

  #add(list: Uint32Array, lengths: Uint16Array, rarity: number, k: number, base: number, perTerm: number): void {
    const { values, ids } = this;
    let found = this.count;
    for (let at = 0; at < list.length; at++) {
      const posting = (list[at] ?? 0) | 0;
      const id = posting >>> ID_SHIFT;
      const length = lengths[id] ?? 0;
      if (length === 0) continue;
      const prominence = (posting >>> PROMINENCE_SHIFT) & PROMINENCE_MASK;
      // Mentions in the body are divided by its relative length, and labels are not; this is that, with one division.
      const scale = base + perTerm * length;
      const mentions = (posting & COUNT_MASK) + (MENTIONS[prominence] ?? 0) * scale;
      const before = values[id] ?? 0;
      if (before === 0) ids[found++] = id;
      values[id] = before + rarity * (((k + 1) * mentions) / (mentions + k * scale) + (BONUS[prominence] ?? 0));
    }
    this.count = found;
  }
}

function countVisible(list: Uint32Array, lengths: Uint16Array): number {
  let count = 0;
  for (let at = 0; at < list.length; at++) if (lengths[(list[at] ?? 0) >>> ID_SHIFT] !== 0) count++;
  return count;
}

/** 0 when the list has none for `id`. */
function postingOf(list: Uint32Array, id: number): number {
  for (let low = 0, high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    const posting = list[middle] ?? 0;
    if (posting >>> ID_SHIFT === id) return posting;
    if (posting >>> ID_SHIFT < id) low = middle + 1;
    else high = middle;
  }
  return 0;
}
