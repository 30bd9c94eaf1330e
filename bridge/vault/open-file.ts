import * as fs from 'node:fs';
import { stampOf, type Stamp, type Vault } from './vault.ts';

export interface OpenFile {
  stamp: Stamp;
  /** Shorter than asked when the file ends first. */
  read(start: number, end: number): Buffer;
}

// Should a symlink or a pipe have taken the file's place, it is neither followed nor waited for.
const FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

/** Opens a file of the catalog, so that its stamp and parts of its content come from one and the same file. */
export function withOpenFile<T>(vault: Vault, path: string, use: (file: OpenFile) => T): T {
  const handle = fs.openSync(`${vault.folder}/${path}`, FLAGS);
  try {
    return use({ stamp: stampOf(fs.fstatSync(handle)), read: (start, end) => readRange(handle, start, end) });
  } finally {
    fs.closeSync(handle);
  }
}

function readRange(handle: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  for (let filled = 0; filled < bytes.length;) {
    const count = fs.readSync(handle, bytes, filled, bytes.length - filled, start + filled);
    if (count === 0) return bytes.subarray(0, filled);
    filled += count;
  }
  return bytes;
}
