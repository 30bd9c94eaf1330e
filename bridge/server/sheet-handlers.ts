import { checkLimit } from '../../core/limits.ts';
import { isHidden, tidyPath } from '../../core/paths.ts';
import type { SHEET_REQUESTS } from '../../core/sheet-protocol.ts';
import type { Objects } from '../objects/objects.ts';
import { checkKind } from '../objects/sheet/open.ts';
import { exportPath, type Sheets } from '../objects/sheet/sheets.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import type { Handlers } from './handlers.ts';

export interface SheetParts {
  vault: Vault;
  catalog: Catalog;
  objects: Objects;
  sheets: Sheets;
}

export function sheetHandlers(parts: SheetParts): Pick<Handlers, keyof typeof SHEET_REQUESTS> {
  const { vault, catalog, objects, sheets } = parts;

  /** By its path in the vault, or by its name. */
  async function find(given: string): Promise<string> {
    const path = tidyPath(given);
    if (!isHidden(path) && vault.stat(path)?.isFile()) return path;
    await catalog.ready();
    const [found, other] = catalog.resolve(path);
    if (other)
      throw new Error(`Several files are called ${given}, such as ${found} and ${other}. Give the path of one.`);
    if (!found) throw new Error(`There is no file ${given} in the vault.`);
    return found;
  }

  return {
    async computeTables({ markdown }) {
      checkLimit('TEXT_FILE_BYTES', markdown.length, 'The table', 'Split it.');
      return { tables: await sheets.shownCells(markdown) };
    },

    async exportSheet({ path: given }) {
      const source = await find(given);
      checkKind(source);
      const bytes = await sheets.toXlsx(source, (await objects.files.read(source)).text);
      const path = exportPath(vault, source);
      if (!objects.files.create(path, bytes)) throw new Error(`${path} was made meanwhile. Export again.`);
      return { path };
    },
  };
}
