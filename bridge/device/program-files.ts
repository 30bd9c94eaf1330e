// The files of programs that are installed on this machine.
import * as fs from 'node:fs';
import { join } from 'node:path';

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Newest first. */
export function nvmFolders(home: string): string[] {
  const versions = join(home, '.nvm/versions/node');
  return (fs.existsSync(versions) ? fs.readdirSync(versions) : [])
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => join(versions, version, 'bin'));
}
