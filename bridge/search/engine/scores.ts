import type { BM25Params } from '@orama/orama';
import { COUNT_MASK, ID_SHIFT, postingOf, PROMINENCE_MASK, PROMINENCE_SHIFT } from './postings.ts';
import { BONUS, MENTIONS, PROMINENCE } from './prominence.ts';
import type { View } from './view.ts';

/** By prominence: what the term at hand scores where the body lacks it, whatever that body's length. */
const WITHOUT_BODY = new Float64Array(PROMINENCE_MASK + 1);

/** One query's BM25F scores, in arrays that the next query uses again. */
export class Scores {
  /** By passage id. */
  values = new Float32Array(0);
  /** The first `count` are the passages that have a score. */
  ids = new Uint32Array(0);
  count = 0;
  #lists: Uint32Array[] = [];

  clear(view: View): void {
    const { values, ids, count } = this;
    if (values.length < view.lengths.length) {
      this.values = new Float32Array(view.lengths.length);
      this.ids = new Uint32Array(view.lengths.length);
    } else if (count * 16 > values.length) values.fill(0);
    else for (let at = 0; at < count; at++) values[ids[at] ?? 0] = 0;
    this.count = 0;
    this.#lists = [];
  }

  /** Scores the visible passages in `list`, the postings of one term. One mention is worth about `weight`. */
  add(list: Uint32Array, weight: number, view: View, { k, b }: Required<BM25Params>): void {
    this.#lists.push(list);
    this.count = addList(
      list,
      this.values,
      this.ids,
      this.count,
      view.lengths,
      weight,
      k,
      1 - b,
      (b * view.count) / view.totalLength,
    );
  }

  /** Whether the passage's own text or heading has a term of the query, and not only its context or asides. */
  matchesOnItsOwn(id: number): boolean {
    return this.#lists.some((list) => {
      const posting = postingOf(list, id);
      return (posting & COUNT_MASK) > 0 || ((posting >>> PROMINENCE_SHIFT) & PROMINENCE_MASK) >= PROMINENCE.topic;
    });
  }
}

/** What a term that `holders` of the view's passages have says about one of them. */
export function rarityOf(holders: number, view: View): number {
  return Math.log(1 + (view.count - holders + 0.5) / (holders + 0.5));
}

/** Returns how many of `ids` are now in use. Most of a query's time is spent here. */
function addList(
  list: Uint32Array,
  values: Float32Array,
  ids: Uint32Array,
  found: number,
  lengths: Uint16Array,
  weight: number,
  k: number,
  base: number,
  perTerm: number,
): number {
  // Locals stay in registers; a module's constants are loaded again on each use.
  const [idShift, prominenceShift, prominenceMask, countMask] = [
    ID_SHIFT,
    PROMINENCE_SHIFT,
    PROMINENCE_MASK,
    COUNT_MASK,
  ];
  const [mentionsOf, bonusOf, alone] = [MENTIONS, BONUS, WITHOUT_BODY];
  for (let prominence = 0; prominence < alone.length; prominence++) {
    const mentions = mentionsOf[prominence] ?? 0;
    alone[prominence] = weight * (((k + 1) * mentions) / (mentions + k) + (bonusOf[prominence] ?? 0));
  }
  for (let at = 0, end = list.length; at < end; at++) {
    const posting = (list[at] ?? 0) | 0;
    const id = posting >>> idShift;
    const length = lengths[id] ?? 0;
    if (length === 0) continue;
    const prominence = (posting >>> prominenceShift) & prominenceMask;
    const before = values[id] ?? 0;
    if (before === 0) ids[found++] = id;
    if ((posting & countMask) === 0) {
      values[id] = before + (alone[prominence] ?? 0);
      continue;
    }
    // Mentions in the body are divided by its relative length, and labels are not; this is that, with one division.
    const scale = base + perTerm * length;
    const mentions = (posting & countMask) + (mentionsOf[prominence] ?? 0) * scale;
    values[id] = before + weight * (((k + 1) * mentions) / (mentions + k * scale) + (bonusOf[prominence] ?? 0));
  }
  return found;
}
