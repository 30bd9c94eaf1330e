import { withRoom, type SavedArrays } from './arrays.ts';

// A posting is 32 bits: the passage's id (24), the term's prominence there (3), and its count in the body (5).
export const ID_SHIFT = 8;
export const PROMINENCE_SHIFT = 5;
export const PROMINENCE_MASK = 7;
export const COUNT_MASK = 31;
export const MOST_PASSAGES = 2 ** 24 - 1;

// Each term has three numbers: where its list starts in the pool, where it ends, and where its room ends.
const START = 0;
const END = 1;
const LIMIT = 2;
const STRIDE = 3;

/** For each term, the passages that hold it, by rising id. All lists lie in one array; a full one moves to its end. */
export class Postings {
  #pool: Uint32Array = new Uint32Array(1024);
  #used = 0;
  #lists: Uint32Array = new Uint32Array(STRIDE * 16);
  #terms = 0;

  /** Valid until the next change. Empty for the term -1. */
  of(term: number): Uint32Array {
    return this.#pool.subarray(this.#lists[term * STRIDE + START] ?? 0, this.#lists[term * STRIDE + END] ?? 0);
  }

  /** Records the first `count` of `terms` for the newest passage: in its body when `prominence` is 0, else in a label. */
  add(id: number, terms: Uint32Array, count: number, prominence: number): void {
    let lists = this.#lists;
    let pool = this.#pool;
    const fresh = id << ID_SHIFT;
    const label = prominence << PROMINENCE_SHIFT;
    for (let at = 0; at < count; at++) {
      const term = terms[at] ?? 0;
      if (term >= this.#terms) {
        this.#terms = term + 1;
        lists = this.#lists = withRoom(lists, this.#terms * STRIDE);
      }
      const list = term * STRIDE;
      let end = lists[list + END] ?? 0;
      const last = end === lists[list + START] ? 0 : (pool[end - 1] ?? 0) | 0;
      if ((last & ~0xff) !== fresh) {
        if (end === lists[list + LIMIT]) {
          end = this.#move(list);
          pool = this.#pool;
        }
        lists[list + END] = end + 1;
        pool[end] = fresh | (label || 1);
      } else if (label === 0) pool[end - 1] = (last & COUNT_MASK) < COUNT_MASK ? last + 1 : last;
      else if (label > (last & 0xff)) pool[end - 1] = fresh | label | (last & COUNT_MASK);
    }
  }

  /** Gives passages their `newIds` and drops those with 0. */
  renumber(newIds: Uint32Array): void {
    const pool = this.#pool;
    const lists = this.#lists;
    for (let list = 0; list < this.#terms * STRIDE; list += STRIDE) {
      const oldEnd = lists[list + END] ?? 0;
      let end = lists[list + START] ?? 0;
      for (let at = end; at < oldEnd; at++) {
        const posting = pool[at] ?? 0;
        const id = newIds[posting >>> ID_SHIFT] ?? 0;
        if (id !== 0) pool[end++] = (id << ID_SHIFT) | (posting & 0xff);
      }
      lists[list + END] = end;
    }
  }

  has(term: number): boolean {
    return this.#lengthOf(term * STRIDE) > 0;
  }

  /** Keeps only these terms, numbered anew in the order given. */
  keep(terms: number[]): void {
    const old = this.#lists;
    this.#lists = new Uint32Array(terms.length * STRIDE);
    this.#terms = terms.length;
    terms.forEach((term, number) => {
      for (let column = 0; column < STRIDE; column++)
        this.#lists[number * STRIDE + column] = old[term * STRIDE + column] ?? 0;
    });
  }

  reserve(postings: number): void {
    this.#pool = withRoom(this.#pool, this.#used + postings);
  }

  /** Gives back nearly all unused room. What stays lets the next few notes in without moving a long list. */
  trim(): void {
    this.#repack((list) => this.#lengthOf(list) + (this.#lengthOf(list) >>> 4), 1.05, 0);
  }

  save(): ArrayBufferView[] {
    return [this.#pool, Uint32Array.of(this.#used), this.#lists.subarray(0, this.#terms * STRIDE)];
  }

  load(saved: SavedArrays): void {
    this.#pool = new Uint32Array(saved.next());
    this.#used = new Uint32Array(saved.next())[0] ?? 0;
    this.#lists = new Uint32Array(saved.next());
    this.#terms = this.#lists.length / STRIDE;
  }

  #lengthOf(list: number): number {
    return (this.#lists[list + END] ?? 0) - (this.#lists[list + START] ?? 0);
  }

  /** Makes room in a full list, and returns its new end. */
  #move(list: number): number {
    const lists = this.#lists;
    const length = this.#lengthOf(list);
    const room = length * 2 + 2;
    if (this.#used + room > this.#pool.length) {
      this.#repack((other) => (lists[other + LIMIT] ?? 0) - (lists[other + START] ?? 0), 2, room);
    }
    this.#place(list, this.#pool, room);
    return lists[list + END] ?? 0;
  }

  /** Copies every list to a new pool, which closes the gaps that moved lists have left. */
  #repack(roomOf: (list: number) => number, growth: number, extra: number): void {
    let needed = extra;
    for (let list = 0; list < this.#terms * STRIDE; list += STRIDE) needed += roomOf(list);
    const old = this.#pool;
    this.#pool = new Uint32Array(Math.ceil(needed * growth) + 1024);
    this.#used = 0;
    for (let list = 0; list < this.#terms * STRIDE; list += STRIDE) this.#place(list, old, roomOf(list));
  }

  #place(list: number, from: Uint32Array, room: number): void {
    const pool = this.#pool;
    const start = this.#lists[list + START] ?? 0;
    const length = this.#lengthOf(list);
    const to = this.#used;
    // Most lists are short, and a loop copies those faster than a call.
    if (length > 32) pool.set(from.subarray(start, start + length), to);
    else for (let at = 0; at < length; at++) pool[to + at] = from[start + at] ?? 0;
    this.#lists[list + START] = to;
    this.#lists[list + END] = to + length;
    this.#lists[list + LIMIT] = this.#used += room;
  }
}

/** 0 when the list has none for `id`. */
export function postingOf(list: Uint32Array, id: number): number {
  for (let low = 0, high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    const posting = list[middle] ?? 0;
    if (posting >>> ID_SHIFT === id) return posting;
    if (posting >>> ID_SHIFT < id) low = middle + 1;
    else high = middle;
  }
  return 0;
}
