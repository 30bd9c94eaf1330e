import * as fs from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { ifExists } from './files.ts';
import { decodeStrictly } from './vault.ts';

/** Reads a file that the person named for an import, and puts its name before any error from `parse`. */
export function readImport<T>(file: string, parse: (text: string) => T): T {
  const stats = ifExists(() => fs.statSync(file));
  if (!stats?.isFile()) throw new Error(`${file} is not a file. Check the path.`);
  checkLimit('IMPORT_FILE_BYTES', stats.size, file, 'Split it, and import each part.');
  try {
    return parse(decodeStrictly(fs.readFileSync(file)));
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error).replace(/\.$/, '')}. Nothing was imported.`, { cause: error });
  }
}
