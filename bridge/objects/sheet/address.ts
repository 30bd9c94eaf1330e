import { columnName, columnOf } from '../../documents/grid.ts';

/** Both count from 0. */
export interface Place {
  row: number;
  column: number;
}

export function addressOf({ row, column }: Place): string {
  return columnName(column) + (row + 1);
}

/** A cell, a column or a row. What is not named is left out. */
export function parsePart(given: string): Partial<Place> {
  const [, letters, digits] = /^\s*(?:\$?([a-z]{1,3}))?(?:\$?([1-9]\d{0,8}))?\s*$/i.exec(given) ?? [];
  return { row: digits ? Number(digits) - 1 : undefined, column: letters ? columnOf(letters) : undefined };
}

export function parseAddress(given: string): Place {
  const { row, column } = parsePart(given);
  if (row === undefined || column === undefined)
    throw new Error(`"${given}" is not a cell. Give one address, such as B2.`);
  return { row, column };
}

/** The corners of `A1:C9`, `B:D`, `2:9` or `B2`. An open side reaches infinity. */
export function parseRange(given: string): { first: Place; last: Place } {
  const corners = given.split(':').map(parsePart);
  if (corners.length > 2 || corners.some(({ row, column }) => row === undefined && column === undefined))
    throw new Error(`"${given}" is not a range. Give one such as A1:C9, B:D or 2:9.`);
  const least = (axis: keyof Place) => Math.min(...corners.map((corner) => corner[axis] ?? corners[0]?.[axis] ?? 0));
  const most = (axis: keyof Place) => Math.max(...corners.map((corner) => corner[axis] ?? Infinity));
  return { first: { row: least('row'), column: least('column') }, last: { row: most('row'), column: most('column') } };
}
