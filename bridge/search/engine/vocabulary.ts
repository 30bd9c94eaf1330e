import type { Tokenizer } from '@orama/orama';
import { Units, withRoom, withRoom16, type SavedArrays } from './arrays.ts';
import { HASH_START, hashOfText, hashOn, StringTable } from './string-table.ts';
import { queryTermsOf, tagTerm, termsOf } from './terms.ts';
import { isWithinTypos } from './typos.ts';
import { printOf } from './word-order.ts';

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
  /** By term number. */
  prints: Uint16Array = new Uint16Array(16);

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

  at(term: number): string {
    return this.#terms.at(term);
  }

  /** Also for a term that was never indexed. */
  printOf(term: string): number {
    return printOf(hashOfText(term));
  }

  /** Three lists of terms: those that start with `word`, those one typo from its `term`, and those up to `typos` from it. */
  near(word: string, term: string, typos: number): number[][] {
    const found: number[][] = [[], [], []];
    const [beginning, wanted] = [
      this.#units.of(word).slice(0, word.length),
      this.#units.of(term).slice(0, term.length),
    ];
    this.#terms.each((entry, units, start, end) => {
      const cut = start + beginning.length;
      if (cut <= end && units[start] === beginning[0] && isWithinTypos(units, start, cut, beginning, 0, 0))
        found[0]?.push(entry);
      else if (typos === 0 || Math.abs(end - start - wanted.length) > typos) return;
      else if (isWithinTypos(units, start, end, wanted, 0, 1)) found[1]?.push(entry);
      // People seldom miss both the first letter and another.
      else if (units[start] === wanted[0] && isWithinTypos(units, start, end, wanted, 0, typos)) found[2]?.push(entry);
    });
    return found;
  }

  /** Like `scan`, for tags, one a line. A nested tag counts as each tag above it too. */
  scanTags(lines: string): number {
    const terms = lines.split('\n').flatMap((line) => {
      const term = tagTerm(line);
      return [...term.matchAll(/\/|$/g)].map(({ index }) => this.#add(term.slice(0, index)));
    });
    this.scanned = withRoom(this.scanned, terms.length);
    this.scanned.set(terms);
    return terms.length;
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
    for (const term of terms) this.#add(old.at(term));
  }

  save(): ArrayBufferView[] {
    return [...this.#terms.save(), this.prints.subarray(0, this.#terms.size)];
  }

  load(saved: SavedArrays): void {
    this.#terms.load(saved);
    this.prints = new Uint16Array(saved.next());
  }

  #add(term: string): number {
    const known = this.#terms.size;
    const number = this.#terms.add(term);
    if (number < known) return number;
    this.prints = withRoom16(this.prints, number + 1);
    this.prints[number] = this.printOf(term);
    return number;
  }

  #scanNewRun(text: string, count: number): number {
    const terms = termsOf(text).map((term) => this.#add(term));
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
