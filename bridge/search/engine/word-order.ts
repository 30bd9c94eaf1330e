import { withRoom, withRoom16, type SavedArrays } from './arrays.ts';

/** Stands between two fields, so that no phrase runs from one into the next. */
export const GAP = 0;
/** Stands before the text that a reader does not see, which comes last. */
export const ASIDE = 1;

/** A term in 16 bits, from its hash. Two terms share one by a chance of 1 in 65,534. */
export function printOf(hash: number): number {
  return 2 + ((hash >>> 0) % 65_534);
}

/** As many of a query's terms as fit the bits of a number. */
export const MOST_TERMS = 31;
/** Two terms are close when at most this many places apart. */
const CLOSE = 4;

/** By print: 1 for the two marks and the query's terms, else 0. It is small, and most terms get no further. */
const isWanted = new Uint8Array(65_536).fill(1, GAP, ASIDE + 1);
/** By print: a bit for each place at which the query has that term. All 0 between queries. */
const places = new Int32Array(65_536);

/** Each passage's terms in order, as prints: what phrases and closeness need, with no file read. */
export class WordOrder {
  #prints: Uint16Array = new Uint16Array(1024);
  /** By passage id, where its prints end. They start where those of the one before end. */
  #ends: Uint32Array = new Uint32Array(16);
  #used = 0;

  /** Ids come in order, with none left out. */
  open(id: number): void {
    this.#ends = withRoom(this.#ends, id + 1);
    this.#ends[id] = this.#used;
  }

  /** Adds `mark`, then the first `count` of `terms`, to the newest passage. */
  add(id: number, mark: number, terms: Uint32Array, count: number, printsByTerm: Uint16Array): void {
    const prints = (this.#prints = withRoom16(this.#prints, this.#used + count + 1));
    let used = this.#used;
    prints[used++] = mark;
    for (let at = 0; at < count; at++) prints[used++] = printsByTerm[terms[at] ?? 0] ?? 0;
    this.#ends[id] = this.#used = used;
  }

  hasPhrase(id: number, phrase: number[]): boolean {
    const prints = this.#prints;
    const last = (this.#ends[id] ?? 0) - phrase.length;
    for (let start = this.#ends[id - 1] ?? 0; start <= last; start++) {
      let at = 0;
      while (at < phrase.length && prints[start + at] === phrase[at]) at++;
      if (at === phrase.length) return true;
    }
    return false;
  }

  /**
   * Compares passages with a query of up to `MOST_TERMS` prints. Both results have a bit for each place in the query:
   * `follows` where the passage has that term right after the one before it, and `close` where it has that term near
   * another; only the places in `meaningful` count for that.
   */
  compare(
    ids: number[],
    query: number[],
    meaningful: number,
    report: (id: number, follows: number, close: number) => void,
  ): void {
    const prints = this.#prints;
    const wanted = isWanted;
    query.forEach((print, place) => {
      wanted[print] = 1;
      places[print] = (places[print] ?? 0) | (1 << place);
    });
    for (const id of ids) {
      let follows = 0;
      let close = 0;
      // The last term of the query that was met, and the last meaningful one.
      let before = 0;
      let beforeAt = 0;
      let latest = 0;
      let latestAt = 0;
      for (let at = (this.#ends[id - 1] ?? 0) | 0, end = (this.#ends[id] ?? 0) | 0; at < end; at++) {
        const print = prints[at] ?? 0;
        if (wanted[print] === 0) continue;
        if (print === ASIDE) break;
        if (print === GAP) latest = 0;
        const here = places[print] ?? 0;
        if (at === beforeAt + 1) follows |= here & (before << 1);
        before = here;
        beforeAt = at;
        if ((here & meaningful) === 0) continue;
        if (latest !== 0 && here !== latest && at - latestAt <= CLOSE) close |= here | latest;
        latest = here;
        latestAt = at;
      }
      if (follows !== 0 || close !== 0) report(id, follows, close);
    }
    for (const print of query) wanted[print] = places[print] = 0;
  }

  /** Gives passages their `newIds`, and drops those with 0. */
  renumber(newIds: Uint32Array): void {
    const ends = this.#ends;
    this.#used = 0;
    for (let id = 1, start = 0; id < newIds.length; id++) {
      const end = ends[id] ?? 0;
      if (newIds[id] !== 0) {
        this.#prints.copyWithin(this.#used, start, end);
        ends[newIds[id] ?? 0] = this.#used += end - start;
      }
      start = end;
    }
  }

  reserve(terms: number): void {
    this.#prints = withRoom16(this.#prints, this.#used + terms);
  }

  /** Gives back nearly all unused room. */
  trim(nextId: number): void {
    this.#prints = this.#prints.slice(0, this.#used * 1.02 + 1024);
    this.#ends = this.#ends.slice(0, nextId * 1.02 + 16);
  }

  save(): ArrayBufferView[] {
    return [this.#prints, this.#ends, Uint32Array.of(this.#used)];
  }

  load(saved: SavedArrays): void {
    this.#prints = new Uint16Array(saved.next());
    this.#ends = new Uint32Array(saved.next());
    this.#used = new Uint32Array(saved.next())[0] ?? 0;
  }
}
