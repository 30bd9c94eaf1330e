import { saveStrings, withRoom, type SavedArrays } from './arrays.ts';
import type { Match, Passage } from './passage.ts';
import { hashOfText, StringTable } from './string-table.ts';

// A passage's row.
const SOURCE = 0;
/** The passage before it in the same source, or 0. */
const PREVIOUS = 1;
const START = 2;
const END = 3;
/** The number of its terms plus one, or 0 once it is removed; and the flags below. */
const LENGTH = 4;
/** In seconds. */
const TIME = 5;
const HEADING_START = 6;
const HEADING_END = 7;
const HEADER_START = 8;
const HEADER_END = 9;
const STRIDE = 10;
// A message has no heading or header, and uses their places for these.
const AUTHOR = HEADING_START;
const ID_HASH = HEADING_END;
const NEXT = HEADER_START;

const LENGTH_MASK = 0xffff;
const IS_MESSAGE = 0x10000;
const IS_QUESTION = 0x20000;
const TELLS_TIME = 0x40000;
const IS_OPENING = 0x80000;

/** Beside its terms, what a passage costs in memory, counted in terms. */
const ROW_COST = 16;
const TOLERATED_WASTE = 20_000;

/** Orama's documents: a row of numbers a passage. Ids count from 1, and a removed passage keeps its id until `compact`. */
export class PassageTable {
  /** The id that the next passage gets. */
  nextId = 1;
  /** The ids removed since the last `compact`, in order. */
  removed: number[] = [];
  readonly authors = new StringTable();
  /** By id, nearly all of `breakTie` in one number, the lowest first: notes from one template tie by the thousand. */
  tieKeys: Uint32Array = new Uint32Array(16);

  #rows: Uint32Array = new Uint32Array(STRIDE * 16);
  #sources: string[] = [];
  #sourceNumbers = new Map<string, number>();
  /** By source number, its latest passage. */
  #latest: number[] = [];
  #cost = 0;
  #waste = 0;

  get count(): number {
    return this.nextId - 1 - this.removed.length;
  }

  /** Whether removed passages hold a third of the memory. */
  get isWasteful(): boolean {
    return this.#waste > TOLERATED_WASTE + this.#cost / 3;
  }

  add(source: string, passage: Passage): void {
    const { message, time } = passage;
    const rows = (this.#rows = withRoom(this.#rows, (this.nextId + 1) * STRIDE));
    const row = this.nextId * STRIDE;
    const flags = message
      ? IS_MESSAGE | (message.isQuestion ? IS_QUESTION : 0) | (message.tellsTime ? TELLS_TIME : 0)
      : passage.isOpening
        ? IS_OPENING
        : 0;
    rows[row + START] = passage.start;
    rows[row + END] = passage.end;
    rows[row + LENGTH] = flags + 1;
    rows[row + TIME] = time > 0 ? Math.min(time / 1000, 0xffffffff) : 0;
    rows[row + HEADING_START] = message ? this.authors.add(message.author) : passage.headingStart;
    rows[row + HEADING_END] = message ? hashOfText(message.id) : passage.headingEnd;
    rows[row + HEADER_START] = passage.headerStart;
    rows[row + HEADER_END] = passage.headerEnd;
    this.#link(source);
  }

  setTermCount(id: number, count: number): void {
    const added = Math.min(count, LENGTH_MASK - 1);
    this.#rows[id * STRIDE + LENGTH] = this.#cell(id, LENGTH) + added;
    this.#cost += added;
  }

  /** A source's passages go all together, latest first. */
  remove(id: number): void {
    this.#waste += ROW_COST + this.lengthOf(id);
    this.#latest[this.sourceNumberOf(id)] = this.previous(id);
    this.#rows[id * STRIDE + LENGTH] = this.#cell(id, LENGTH) & ~LENGTH_MASK;
    this.removed.push(id);
  }

  /** 0 when the source has no passages. */
  latestOf(source: string): number {
    return this.#latest[this.#sourceNumbers.get(source) ?? -1] ?? 0;
  }

  /** A source's passages, in order. */
  idsOf(source: string): number[] {
    const ids: number[] = [];
    for (let id = this.latestOf(source); id !== 0; id = this.previous(id)) ids.push(id);
    return ids.reverse();
  }

  previous(id: number): number {
    return this.#cell(id, PREVIOUS);
  }

  /** 0 for a removed passage. */
  lengthOf(id: number): number {
    return this.#cell(id, LENGTH) & LENGTH_MASK;
  }

  sourceNumberOf(id: number): number {
    return this.#cell(id, SOURCE);
  }

  sourceOf(id: number): string {
    return this.#sources[this.sourceNumberOf(id)] ?? '';
  }

  timeOf(id: number): number {
    return this.#cell(id, TIME) * 1000;
  }

  isOpening(id: number): boolean {
    return (this.#cell(id, LENGTH) & IS_OPENING) !== 0;
  }

  isMessage(id: number): boolean {
    return (this.#cell(id, LENGTH) & IS_MESSAGE) !== 0;
  }

  isQuestion(id: number): boolean {
    return (this.#cell(id, LENGTH) & IS_QUESTION) !== 0;
  }

  tellsTime(id: number): boolean {
    return (this.#cell(id, LENGTH) & TELLS_TIME) !== 0;
  }

  /** A message's author, by its number in `authors`. */
  authorOf(id: number): number {
    return this.#cell(id, AUTHOR);
  }

  /** The `hashOfText` of a message's id. */
  idHashOf(id: number): number {
    return this.#cell(id, ID_HASH) | 0;
  }

  /** The message after a message in the same source, or 0. */
  next(id: number): number {
    return this.#cell(id, NEXT);
  }

  matchOf(id: number, score: number): Match {
    const isMessage = this.isMessage(id);
    return {
      score,
      source: this.sourceOf(id),
      start: this.#cell(id, START),
      end: this.#cell(id, END),
      headingStart: isMessage ? 0 : this.#cell(id, HEADING_START),
      headingEnd: isMessage ? 0 : this.#cell(id, HEADING_END),
      headerStart: isMessage ? 0 : this.#cell(id, HEADER_START),
      headerEnd: this.#cell(id, HEADER_END),
      isMessage,
    };
  }

  /**
   * The order of passages with equal scores, which never depends on the order of indexing: the shorter path wins, so
   * an original beats its conflicted copy, then the later time, then the later message or the earlier passage.
   */
  breakTie(a: number, b: number): number {
    const byKey = (this.tieKeys[a] ?? 0) - (this.tieKeys[b] ?? 0) || this.timeOf(b) - this.timeOf(a);
    if (byKey !== 0) return byKey;
    if (this.sourceNumberOf(a) === this.sourceNumberOf(b)) return this.isMessage(a) ? b - a : a - b;
    return this.sourceOf(a) < this.sourceOf(b) ? 1 : -1;
  }

  /** A table without the removed passages, and for each old id its new one, or 0. */
  compact(): { table: PassageTable; newIds: Uint32Array } {
    const table = new PassageTable();
    const newIds = new Uint32Array(this.nextId);
    const rows = (table.#rows = new Uint32Array((this.count + 1) * STRIDE));
    for (let id = 1; id < this.nextId; id++) {
      if (this.lengthOf(id) === 0) continue;
      const row = (newIds[id] = table.nextId) * STRIDE;
      for (let column = 0; column < STRIDE; column++) rows[row + column] = this.#cell(id, column);
      if (this.isMessage(id)) rows[row + AUTHOR] = table.authors.add(this.authors.at(this.authorOf(id)));
      table.#link(this.sourceOf(id));
    }
    return { table, newIds };
  }

  /** Only for a table with nothing removed. */
  save(): ArrayBufferView[] {
    const numbers = [this.#rows.subarray(0, this.nextId * STRIDE), this.tieKeys.subarray(0, this.nextId)];
    return [...numbers, ...saveStrings(this.#sources), ...this.authors.save()];
  }

  load(saved: SavedArrays): void {
    this.#rows = new Uint32Array(saved.next());
    this.tieKeys = new Uint32Array(saved.next());
    this.nextId = this.#rows.length / STRIDE;
    this.#sources = saved.strings();
    this.authors.load(saved);
    this.#sources.forEach((source, number) => this.#sourceNumbers.set(source, number));
    for (let id = 1; id < this.nextId; id++) {
      this.#latest[this.sourceNumberOf(id)] = id;
      this.#cost += ROW_COST + this.lengthOf(id);
    }
  }

  /** Takes in the row at `nextId` as the latest of `source`. */
  #link(source: string): void {
    let number = this.#sourceNumbers.get(source);
    if (number === undefined) this.#sourceNumbers.set(source, (number = this.#sources.push(source) - 1));
    const id = this.nextId++;
    const previous = this.#latest[number] ?? 0;
    this.#rows[id * STRIDE + SOURCE] = number;
    this.#rows[id * STRIDE + PREVIOUS] = previous;
    const day = Math.min(Math.floor(this.#cell(id, TIME) / 86_400), 0x7fff);
    const hash = previous === 0 ? hashOfText(source) >>> 24 : (this.tieKeys[previous] ?? 0) & 0xff;
    this.tieKeys = withRoom(this.tieKeys, id + 1);
    this.tieKeys[id] = (Math.min(source.length, 0xff) << 23) | ((0x7fff - day) << 8) | hash;
    if (this.isMessage(previous)) this.#rows[previous * STRIDE + NEXT] = id;
    this.#latest[number] = id;
    this.#cost += ROW_COST + this.lengthOf(id);
  }

  #cell(id: number, column: number): number {
    return this.#rows[id * STRIDE + column] ?? 0;
  }
}
