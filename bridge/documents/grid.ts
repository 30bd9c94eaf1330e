import { checkLimit } from '../../core/limits.ts';

/** A grid is shown as one while it has at most this many empty cells for each filled one, beyond a first allowance. */
const EMPTY_PER_FILLED = 20;
const EMPTY_ALLOWED = 20_000;

/** The column of a reference such as `AB12`, from 0. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

export function columnName(column: number): string {
  return (column < 26 ? '' : columnName(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

/** The filled cells of a sheet. Its cost follows their number, however far apart they are. */
export class Grid {
  readonly #rows: number[] = [];
  readonly #columns: number[] = [];
  readonly #values: string[] = [];
  #height = 0;
  #width = 0;
  #length = 0;

  /** Both count from 0. */
  set(row: number, column: number, value: string): void {
    if (value === '' || !(row >= 0 && column >= 0)) return;
    this.#rows.push(row);
    this.#columns.push(column);
    this.#values.push(value);
    this.#height = Math.max(this.#height, row + 1);
    this.#width = Math.max(this.#width, column + 1);
    this.#length += value.length;
  }

  /** CSV from A1, so that a field's place is its cell's. A mostly empty sheet is a list of `cell,value` instead. */
  toCsv(): string {
    // One long shared string in many cells is small in the file.
    checkLimit('EXTRACTED_CHARACTERS', this.#length, 'Its text', 'Split the file.');
    const fields = this.#values.map((value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value));
    if (this.#height * this.#width > fields.length * EMPTY_PER_FILLED + EMPTY_ALLOWED) {
      const place = (at: number) => columnName(this.#columns[at] ?? 0) + ((this.#rows[at] ?? 0) + 1);
      return ['cell,value', ...fields.map((field, at) => `${place(at)},${field}`)].join('\n');
    }
    const lines = Array.from({ length: this.#height }, () => new Array<string>(this.#width));
    fields.forEach((field, at) => {
      const line = lines[this.#rows[at] ?? 0];
      if (line) line[this.#columns[at] ?? 0] = field;
    });
    return lines.map((line) => line.join(',')).join('\n');
  }
}
