import { format, getFormatDateInfo, getFormatInfo } from 'numfmt';
import { child, children, type XmlElement } from './xml.ts';

export type ShowNumber = (value: number) => string;

const DAYS_FROM_1900_TO_1904 = 1462;

/** The formats that a workbook uses by number alone (ECMA-376, part 1, 18.8.30), as far as their kind matters here. */
const BUILT_IN: [string, number[]][] = [
  ['0%', [9, 10]],
  ['yyyy-mm-dd', [14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81]],
  ['h:mm', [18, 19, 20, 21, 32, 33, 45, 75, 76, 78]],
  ['mm:ss.0', [47, 80]],
  ['yyyy-mm-dd h:mm', [22, 77]],
  ['[h]:mm:ss', [46, 79]],
  // Dates in some East Asian locales, and times in others. A time of a day or more is shown with its date.
  ['h:mm', [34, 35, 55, 56]],
];

/** Excel keeps 15 digits, and writes out the binary noise after them. */
export const plainNumber: ShowNumber = (value) => String(Number.isInteger(value) ? value : +value.toPrecision(15));

/** How to show a number in each cell style. Dates become ISO 8601, and numbers are not rounded. */
export function numberStyles(styles: XmlElement | undefined, countsFrom1904: boolean): ShowNumber[] {
  const codes = new Map(BUILT_IN.flatMap(([code, ids]) => ids.map((id) => [String(id), code])));
  for (const { attributes } of children(child(styles, 'numFmts'), 'numFmt')) {
    codes.set(attributes.numFmtId ?? '', attributes.formatCode ?? '');
  }
  const shows = new Map([...codes].map(([id, code]) => [id, showFor(code, countsFrom1904)]));
  return children(child(styles, 'cellXfs'), 'xf').map(
    ({ attributes }) => shows.get(attributes.numFmtId ?? '') ?? plainNumber,
  );
}

function showFor(code: string, countsFrom1904: boolean): ShowNumber {
  // Postcodes, phone and article numbers, whose zeros belong to them.
  if (/^00[0\\ -]*$/.test(code)) return (value) => (Number.isInteger(value) ? format(code, value) : plainNumber(value));
  if (getFormatInfo(code).isPercent) return (value) => `${plainNumber(value * 100)}%`;
  const { type, year, day, hours } = getFormatDateInfo(code);
  if (type === 'none') return plainNumber;
  const hasDate = year || day;
  const seconds = /s\]?\.0/i.test(code) ? 'ss.000' : 'ss';
  if (/\[(h+|m+|s+)\]/i.test(code))
    return (value) => (value < 0 ? '-' : '') + format(`[h]:mm:${seconds}`, Math.abs(value));
  return (value) => {
    const serial = countsFrom1904 ? value + DAYS_FROM_1900_TO_1904 : value;
    // Excel's last day is 9999-12-31.
    if (value < 0 || serial >= 2_958_466) return plainNumber(value);
    if (!hasDate && value < 1) return format(`hh:mm:${seconds}`, value);
    return format(
      !(hasDate && hours) && Number.isInteger(value) ? 'yyyy-mm-dd' : `yyyy-mm-dd hh:mm:${seconds}`,
      serial,
    );
  };
}
