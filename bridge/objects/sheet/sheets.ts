import type { ShownCell } from '../../../core/sheet-protocol.ts';
import type { Vault } from '../../vault/vault.ts';
import { Engine } from './engine.ts';
import { parseTables } from './markdown.ts';
import { openSheets, pick } from './open.ts';
import { computeValues, isUnderstood, showValue, Values } from './values.ts';

/** How long a sheet's values serve for its next page. TODAY() and the like are computed again after that. */
const FRESH_MS = 60_000;

interface Reading {
  values: Values;
  /** How many tables the file has. */
  tables: number;
  /** Why the formulas have no values. */
  problem?: string;
}

/** The values of sheets, for reading, showing and export. It checks no access. */
export class Sheets {
  readonly #engine = new Engine();
  #last: { key: string; text: string; reading: Reading; timer: NodeJS.Timeout } | undefined;

  /** A sheet whose formulas cannot be computed is still read, so that they can be mended. */
  async read(path: string, text: string, table: number): Promise<Reading> {
    const key = `${table} ${path}`;
    if (this.#last?.key === key && this.#last.text === text) return this.#last.reading;
    const sheets = openSheets(path, text);
    const sheet = pick(sheets, table);
    const computed = await computeValues(sheet, this.#engine).then(
      (values) => ({ values }),
      ({ message }: Error) => ({ values: new Values(sheet, sheet.entries(), []), problem: message }),
    );
    const reading = { ...computed, tables: sheets.length };
    clearTimeout(this.#last?.timer);
    this.#last = { key, text, reading, timer: setTimeout(() => (this.#last = undefined), FRESH_MS).unref() };
    return reading;
  }

  async toXlsx(path: string, text: string): Promise<Uint8Array> {
    const tables = await Promise.all(openSheets(path, text).map((sheet) => computeValues(sheet, this.#engine)));
    return (await import('./xlsx.ts')).writeXlsx(tables);
  }

  shownCells(markdown: string): Promise<ShownCell[][]> {
    return Promise.all(parseTables(markdown).map(async (sheet) => shownIn(await computeValues(sheet, this.#engine))));
  }
}

function shownIn(values: Values): ShownCell[] {
  const cells: ShownCell[] = [];
  for (let row = 0; row < values.entries.length; row++) {
    for (let column = 0; column < values.width; column++) {
      const place = { row, column };
      const [entry, computed] = [values.entry(place), values.computed(place)];
      if (computed ? !isUnderstood(computed) : !entry.startsWith("'")) continue;
      const text = showValue(values.value(place), values.mark);
      if (text !== entry) cells.push({ row, column, text, formula: (computed && entry) || undefined });
    }
  }
  return cells;
}

/** The first of `Costs.xlsx`, `Costs 2.xlsx` and so on that is not taken, for a sheet `Costs.md`. */
export function exportPath(vault: Vault, sheetPath: string): string {
  const stem = sheetPath.replace(/\.\w+$/, '');
  let path = `${stem}.xlsx`;
  for (let count = 2; vault.stat(path); count++) path = `${stem} ${count}.xlsx`;
  return path;
}
