import { saveStrings, withRoom, type SavedArrays } from './arrays.ts';
import type { Match, Place } from './passage.ts';

// A passage's row.
const SOURCE = 0;
/** The passage before it in the same source, or 0. */
const PREVIOUS = 1;
const START = 2;
const END = 3;
const HEADING_START = 4;
const HEADING_END = 5;
/** The number of its terms plus one, or 0 once it is removed; and the flag below. */
const LENGTH = 6;
const STRIDE = 7;

const LENGTH_MASK = 0xffff;
const IS_MESSAGE = 0x10000;

/** Beside its terms, what a passage costs in memory, counted in terms. */
const ROW_COST = 16;
const TOLERATED_WASTE = 20_000;

/** Orama's documents: a row of numbers a passage. Ids count from 1, and a removed passage keeps its id until `compact`. */
export class PassageTable {
  /** The id that the next passage gets. */
  nextId = 1;
  /** The ids removed since the last `compact`, in order. */
  removed: number[] = [];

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

  add(source: string, { start, end, headingStart, headingEnd, isMessage }: Place): void {
    let number = this.#sourceNumbers.get(source);
    if (number === undefined) this.#sourceNumbers.set(source, (number = this.#sources.push(source) - 1));
    const rows = (this.#rows = withRoom(this.#rows, (this.nextId + 1) * STRIDE));
    const row = this.nextId * STRIDE;
    rows[row + SOURCE] = number;
    rows[row + PREVIOUS] = this.#latest[number] ?? 0;
    rows[row + START] = start;
    rows[row + END] = end;
    rows[row + HEADING_START] = headingStart;
    rows[row + HEADING_END] = headingEnd;
    rows[row + LENGTH] = isMessage ? IS_MESSAGE + 1 : 1;
    this.#latest[number] = this.nextId++;
    this.#cost += ROW_COST + 1;
  }

  setTermCount(id: number, count: number): void {
    const added = Math.min(count, LENGTH_MASK - 1);
    this.#rows[id * STRIDE + LENGTH] = this.#cell(id, LENGTH) + added;
    this.#cost += added;
  }

  /** A source's passages go latest first. */
  remove(id: number): void {
    this.#waste += ROW_COST + this.lengthOf(id);
    this.#latest[this.sourceNumberOf(id)] = this.previous(id);
    this.#rows[id * STRIDE + LENGTH] = 0;
    this.removed.push(id);
  }

  /** 0 when the source has no passages. */
  latestOf(source: string): number {
    return this.#latest[this.#sourceNumbers.get(source) ?? -1] ?? 0;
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

  matchOf(id: number, score: number): Match & { id: number } {
    return {
      id,
      score,
      source: this.sourceOf(id),
      start: this.#cell(id, START),
      end: this.#cell(id, END),
      headingStart: this.#cell(id, HEADING_START),
      headingEnd: this.#cell(id, HEADING_END),
      isMessage: this.#cell(id, LENGTH) > LENGTH_MASK,
    };
  }

  /** A table without the removed passages, and for each old id its new one, or 0. */
  compact(): { table: PassageTable; newIds: Uint32Array } {
    const table = new PassageTable();
    const newIds = new Uint32Array(this.nextId);
    for (let id = 1; id < this.nextId; id++) {
      if (this.lengthOf(id) === 0) continue;
      newIds[id] = table.nextId;
      table.add(this.sourceOf(id), this.matchOf(id, 0));
      table.setTermCount(table.nextId - 1, this.lengthOf(id) - 1);
    }
    return { table, newIds };
  }

  /** Only for a table with nothing removed. */
  save(): ArrayBufferView[] {
    return [this.#rows.subarray(0, this.nextId * STRIDE), ...saveStrings(this.#sources)];
  }

  load(saved: SavedArrays): void {
    this.#rows = new Uint32Array(saved.next());
    this.nextId = this.#rows.length / STRIDE;
    this.#sources = saved.strings();
    this.#sources.forEach((source, number) => this.#sourceNumbers.set(source, number));
    for (let id = 1; id < this.nextId; id++) {
      this.#latest[this.sourceNumberOf(id)] = id;
      this.#cost += ROW_COST + this.lengthOf(id);
    }
  }

  #cell(id: number, column: number): number {
    return this.#rows[id * STRIDE + column] ?? 0;
  }
}
