import * as fs from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import type { Vault } from './vault.ts';

export interface Visitor {
  file?: (path: string, stats: fs.Stats) => void;
  /** Returns whether to go into the folder. */
  folder?: (path: string) => boolean;
  /** An entry that could not be read. The walk goes on. */
  fault?: (path: string, message: string) => void;
}

/**
 * Visits everything visible below `top`, and yields after each folder so that a caller can take turns with other work.
 * Symlinks are not followed: what they lead to is either met under its real path or outside the vault.
 */
export function* walk(vault: Vault, top: string, visitor: Visitor): Generator<void> {
  const folders = [top];
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    const absolute = vault.absolute(folder);
    const prefix = folder === '' ? '' : `${folder}/`;
    const attempt = (path: string, step: () => void) => {
      try {
        step();
      } catch (error) {
        visitor.fault?.(path, messageOf(error));
      }
    };
    attempt(folder, () => {
      for (const entry of vault.list(folder)) {
        const path = prefix + entry.name;
        if (entry.isDirectory()) {
          if (visitor.folder?.(path) ?? true) folders.push(path);
        } else if (entry.isFile() && visitor.file) {
          attempt(path, () => {
            const stats = fs.statSync(`${absolute}/${entry.name}`, { throwIfNoEntry: false });
            if (stats) visitor.file?.(path, stats);
          });
        }
      }
    });
    yield;
  }
}

/** `walk` in one go. */
export function walkAll(vault: Vault, top: string, visitor: Visitor): void {
  Array.from(walk(vault, top, visitor));
}
