import type { Tokenizer } from '@orama/orama';
import { Units, withRoom, type SavedArrays } from './arrays.ts';
import { HASH_START, hashOn, StringTable } from './string-table.ts';
import { queryTermsOf, termsOf } from './terms.ts';

const CACHED_RUNS = 300_000;
const LONGEST_CACHED_RUN = 40;

/** The ASCII characters that can be part of a word. What any other character is, terms.ts decides. */
const IN_RUN = Uint8Array.from({ length: 128 }, (_, unit) => Number(/[a-z\d']/i.test(String.fromCharCode(unit))));

/** Orama's tokenizer. For inserts it also gives terms as numbers, and works out each distinct run of letters once. */
export class Vocabulary implements Tokenizer {
  readonly language = 'any';
  readonly normalizationCache = new Map<string, string>();
  readonly tokenize = queryTermsOf;
  /** What the last `scan` found. */
  scanned: Uint32Array = new Uint32Array(256);

  readonly #units = new Units();
  #terms = new StringTable();
  #runs = new StringTable();
  /** The terms of run `n` lie in `#runTerms`, from `#runStarts[n]` to `#runStarts[n + 1]`. */
  #runStarts: Uint32Array = new Uint32Array(16);
  #runTerms: Uint32Array = new Uint32Array(16);

  /** -1 for a term that was never indexed. */
  find(term: string): number {
    return this.#terms.find(term);
  }

  /** Puts the numbers of the terms of `text` in `scanned`, and returns how many there are. */
  scan(text: string): number {
    const units = this.#units.of(text);
    const length = text.length;
    let count = 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let hash = HASH_START;
      for (; at < length; at++) {
        const unit = units[at] ?? 0;
        if (unit < 128 && IN_RUN[unit] === 0) break;
        hash = hashOn(hash, unit);
      }
      if (at === start) continue;
      const run = this.#runs.findPart(units, start, at, hash);
      if (run < 0) {
        count = this.#scanNewRun(text.slice(start, at), count);
        continue;
      }
      const last = this.#runStarts[run + 1] ?? 0;
      for (let place = this.#runStarts[run] ?? 0; place < last; place++) {
        if (count === this.scanned.length) this.scanned = withRoom(this.scanned, count + 1);
        this.scanned[count++] = this.#runTerms[place] ?? 0;
      }
    }
    return count;
  }

  /** Keeps only these terms, numbered anew in the order given. */
  keep(terms: number[]): void {
    if (terms.length === this.#terms.size) return;
    const old = this.#terms;
    this.#terms = new StringTable();
    this.#runs = new StringTable();
    for (const term of terms) this.#terms.add(old.at(term));
  }

  save(): ArrayBufferView[] {
    return this.#terms.save();
  }

  load(saved: SavedArrays): void {
    this.#terms.load(saved);
  }

  #scanNewRun(text: string, count: number): number {
    const terms = termsOf(text).map((term) => this.#terms.add(term));
    this.scanned = withRoom(this.scanned, count + terms.length);
    this.scanned.set(terms, count);
    if (text.length <= LONGEST_CACHED_RUN) {
      if (this.#runs.size === CACHED_RUNS) this.#runs = new StringTable();
      const run = this.#runs.add(text);
      const start = this.#runStarts[run] ?? 0;
      this.#runTerms = withRoom(this.#runTerms, start + terms.length);
      this.#runTerms.set(terms, start);
      this.#runStarts = withRoom(this.#runStarts, run + 2);
      this.#runStarts[run + 1] = start + terms.length;
    }
    return count + terms.length;
  }
}
