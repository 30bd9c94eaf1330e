import type { Tokenizer } from '@orama/orama';
import { Units, withRoom, withRoom16, type SavedArrays } from './arrays.ts';
import { hashOf, hashOfText, StringTable } from './string-table.ts';
import { queryTermsOf, tagTerm, termsOf } from './terms.ts';
import { isWithinTypos } from './typos.ts';
import { printOf } from './word-order.ts';

const CACHED_RUNS = 300_000;
const LONGEST_CACHED_RUN = 40;

/** The ASCII characters that can be part of a word, in 6 bits and without case. Any other is for terms.ts to judge. */
const CODES = Uint8Array.from(
  { length: 128 },
  (_, unit) => 1 + "abcdefghijklmnopqrstuvwxyz0123456789'".indexOf(String.fromCharCode(unit).toLowerCase()),
);
/** So many codes fit two numbers. */
const SHORT_WORD = 10;
const SHORT_SLOT_BITS = 14;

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
  /** Recent short ASCII words, which are most of most text: three numbers a slot, two for the word and one for its term. */
  readonly #short = new Int32Array(3 << SHORT_SLOT_BITS);
  #runs = new StringTable();
  /** The terms of run `n` lie in `#runTerms`, from `#runStarts[n]` to `#runStarts[n + 1]`. */
  #runStarts: Uint32Array = new Uint32Array(16);
  #runTerms: Uint32Array = new Uint32Array(16);

  get size(): number {
    return this.#terms.size;
  }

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
    const codes = CODES;
    const short = this.#short;
    // A short word is one term and takes a character at least, so this is room for all of those.
    let scanned = (this.scanned = withRoom(this.scanned, length));
    let count = 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let low = 0;
      let high = 0;
      let isShort = true;
      for (; at < length; at++) {
        const unit = units[at] ?? 0;
        if (unit >= 128) isShort = false;
        else {
          const code = codes[unit] ?? 0;
          if (code === 0) break;
          high = (high << 6) | (low >>> 24);
          low = ((low << 6) | code) & 0x3fffffff;
        }
      }
      if (at === start) continue;
      isShort &&= at - start <= SHORT_WORD;
      const slot = 3 * (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> (32 - SHORT_SLOT_BITS));
      if (isShort && short[slot] === low && short[slot + 1] === high) {
        scanned[count++] = short[slot + 2] ?? 0;
        continue;
      }
      const before = count;
      count = this.#scanRun(text, units, start, at, count);
      scanned = this.scanned = withRoom(this.scanned, count + length - at);
      if (!isShort || count !== before + 1) continue;
      short[slot] = low;
      short[slot + 1] = high;
      short[slot + 2] = scanned[before] ?? 0;
    }
    return count;
  }

  /** Keeps only these terms, numbered anew in the order given. */
  keep(terms: number[]): void {
    const old = this.#terms;
    this.#terms = new StringTable();
    this.#runs = new StringTable();
    this.#short.fill(0);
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

  /** Adds the terms of a run of letters after the first `count` in `scanned`, and returns the new count. */
  #scanRun(text: string, units: Uint16Array, start: number, end: number, count: number): number {
    const run = this.#runs.findPart(units, start, end, hashOf(units, start, end));
    if (run < 0) return this.#scanNewRun(text.slice(start, end), count);
    const first = this.#runStarts[run] ?? 0;
    const last = this.#runStarts[run + 1] ?? 0;
    const scanned = (this.scanned = withRoom(this.scanned, count + last - first));
    for (let place = first; place < last; place++) scanned[count++] = this.#runTerms[place] ?? 0;
    return count;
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
