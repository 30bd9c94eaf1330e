// What an agent's edit does to a sheet, and which part of it needs a person's consent.
import type { Plan } from '../changes.ts';
import { addressOf, parseAddress, parsePart, type Place } from './address.ts';
import { type Insertion, isFormula, shiftReferences } from './formula.ts';
import { markOf } from './number.ts';
import { isForeign, openSheets, pick } from './open.ts';
import type { Sheet } from './sheet.ts';

export type Given = string | number | boolean | null;

export interface SheetEdit {
  /** From 1. */
  table: number;
  /** The rows (`3`, `3:5`) and columns (`C`, `C:D`) that are to be new. They go in first, one after another. */
  insert?: string;
  cells: Record<string, Given>;
}

const NAMED_CELLS = 8;

export function planEdit(path: string, text: string, edit: SheetEdit, isAgents: (mark: string) => boolean): Plan {
  const sheets = openSheets(path, text);
  const sheet = pick(sheets, edit.table);
  const otherMarks = sheets.flatMap((other, at) =>
    other === sheet ? [] : filled(other).flatMap((place) => [markAt(other, at + 1, place)].filter(isAgents)),
  );
  let owned = filled(sheet).filter((place) => isAgents(markAt(sheet, edit.table, place)));

  for (const insertion of parseInsertions(edit.insert ?? '')) {
    const { axis, at, count } = insertion;
    sheet.insert(insertion);
    owned = owned.map((place) => (place[axis] < at ? place : { ...place, [axis]: place[axis] + count }));
    // A formula that follows its cells means what it did, and stays its author's.
    for (const place of filled(sheet)) {
      const entry = sheet.entry(place);
      const shifted = isFormula(entry) ? shiftReferences(entry, insertion) : entry;
      if (shifted !== entry) sheet.set(place, shifted);
    }
  }

  const agents = new Map(owned.map((place) => [addressOf(place), place]));
  const held = new Map<string, { place: Place; entry: string }>();
  const writes = Object.entries(edit.cells).map(([address, given]) => {
    const place = parseAddress(address);
    return { place, entry: entryOf(given, place, sheet, path) };
  });
  for (const { place, entry } of writes) {
    const [address, old] = [addressOf(place), sheet.entry(place)];
    if (entry === old) continue;
    if (old !== '' && !agents.has(address)) held.set(address, { place, entry });
    else {
      sheet.set(place, entry);
      agents.set(address, place);
    }
  }
  const direct = sheet.within(text);
  const marks = [...agents.values()].filter((place) => sheet.entry(place) !== '');
  const plan = { text: direct, marks: [...otherMarks, ...marks.map((place) => markAt(sheet, edit.table, place))] };
  if (held.size === 0) return plan;

  for (const { place, entry } of held.values()) sheet.set(place, entry);
  const named = [...held.keys()].slice(0, NAMED_CELLS).join(', ');
  const more = held.size > NAMED_CELLS ? ` and ${held.size - NAMED_CELLS} more cells` : '';
  return { ...plan, direct, text: sheet.within(text), why: `It changes what a person wrote in ${named}${more}.` };
}

/** Puts `rows` below what the first table of `frame` holds. A header that it has already is not repeated. */
export function planNew(path: string, frame: string, rows: Given[][]): Plan {
  const sheets = openSheets(path, frame);
  const sheet = pick(sheets, 1);
  const top = (filled(sheet).at(-1)?.row ?? -1) + 1;
  const hasHeader = top > 0 && rows[0]?.every((given, column) => given === sheet.entry({ row: 0, column }));
  const added = rows.slice(hasHeader ? 1 : 0);
  sheet.grow(
    top + added.length,
    added.reduce((most, { length }) => Math.max(most, length), 0),
  );
  for (const [at, cells] of added.entries()) {
    for (const [column, given] of cells.entries()) {
      const place = { row: top + at, column };
      sheet.set(place, entryOf(given, place, sheet, path));
    }
  }
  const marks = sheets.flatMap((each, at) => filled(each).map((place) => markAt(each, at + 1, place)));
  return { text: sheet.within(frame), marks };
}

function entryOf(given: Given, place: Place, sheet: Sheet, path: string): string {
  if (given === null) return '';
  if (typeof given === 'boolean') return given ? 'TRUE' : 'FALSE';
  if (typeof given === 'number')
    return (Math.abs(given) < 1e15 ? String(given) : given.toExponential()).replace('.', sheet.mark);
  if (isFormula(given) && isForeign(path))
    throw new Error(`${addressOf(place)}: an upload holds no formulas. Make a sheet of your own for them.`);
  if (!/^-?\d+\.\d+$/.test(given) || sheet.mark === '.') return given;
  if (markOf(given)) return given.replace('.', ',');
  throw new Error(`${addressOf(place)}: this sheet has decimal commas, so "${given}" is unclear. Give a JSON number.`);
}

function parseInsertions(given: string): Insertion[] {
  return (given.match(/[^,\s]+/g) ?? []).map((range) => {
    const ends = range.split(':').map(parsePart);
    const axis = ends[0]?.row === undefined ? 'column' : 'row';
    const indexes = ends.map(
      ({ row, column }) => (row === undefined || column === undefined ? { row, column }[axis] : undefined) ?? NaN,
    );
    const [at, last] = [Math.min(...indexes), Math.max(...indexes)];
    if (Number.isNaN(at)) throw new Error(`insert: "${range}" names no rows or columns. Give 3, 3:5, C or C:D.`);
    return { axis, at, count: last - at + 1 };
  });
}

function filled(sheet: Sheet): Place[] {
  const places: Place[] = [];
  sheet.entries().forEach((entries, row) => entries.forEach((entry, column) => entry && places.push({ row, column })));
  return places;
}

/** A cell's place and content. A person who changes either makes it theirs. */
function markAt(sheet: Sheet, table: number, place: Place): string {
  return `${table}!${addressOf(place)} ${sheet.entry(place)}`;
}
