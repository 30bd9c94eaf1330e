import { messageOf } from '../../../core/errors.ts';
import { UPLOADS_FOLDER } from '../../../core/layout.ts';
import { fold, isNote } from '../../../core/paths.ts';
import { parseCsv } from './csv.ts';
import { parseTables } from './markdown.ts';
import type { Sheet } from './sheet.ts';

export function isCsv(path: string): boolean {
  return /\.[ct]sv$/i.test(path);
}

/** What was dropped into a chat comes from outside. */
export function isForeign(path: string): boolean {
  return isCsv(path) && fold(`/${path}`).includes(fold(`/${UPLOADS_FOLDER}/`));
}

export function checkKind(path: string): void {
  if (!isCsv(path) && !isNote(path)) throw new Error(`${path} is not a sheet: a note with a table, a .csv or a .tsv.`);
}

/** Every sheet of a file. There is at least one. */
export function openSheets(path: string, text: string): Sheet[] {
  checkKind(path);
  try {
    const sheets = isNote(path)
      ? parseTables(text)
      : [parseCsv(text, { isTsv: /\.tsv$/i.test(path), isForeign: isForeign(path) })];
    if (sheets.length === 0) throw new Error('It has no table. One needs a header row, and a row of --- under it.');
    return sheets;
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** `table` counts from 1. */
export function pick(sheets: Sheet[], table: number): Sheet {
  const sheet = sheets[table - 1];
  if (!sheet) throw new Error(`table: the file has only ${sheets.length}.`);
  return sheet;
}
