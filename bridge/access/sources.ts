import type * as fs from 'node:fs';
import type * as z from 'zod';
import { messageOf, parseFields } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { parseNote, splitNote } from '../vault/frontmatter.ts';
import { decodeStrictly, isSameStamp, isSettled, type Stamp, type Vault } from '../vault/vault.ts';

/** Reads the files that configure a room, and can tell later, cheaply, whether any of them has changed. */
export class Sources {
  readonly vault: Vault;
  readonly #stamps = new Map<string, Stamp | undefined>();
  #isSettled = true;

  constructor(vault: Vault) {
    this.vault = vault;
  }

  areUnchanged(): boolean {
    return this.#isSettled && [...this.#stamps].every(([path, stamp]) => isSameStamp(stamp, this.#look(path)));
  }

  stat(path: string): fs.Stats | undefined {
    const stats = this.#look(path);
    this.#stamps.set(path, stats);
    if (stats && !isSettled(stats)) this.#isSettled = false;
    return stats;
  }

  /** Sorted by name. */
  list(folder: string): fs.Dirent[] {
    this.stat(folder);
    return this.vault.list(folder).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  realPath(path: string): string {
    const real = this.vault.realPath(path);
    this.stat(path);
    this.stat(real);
    return real;
  }

  read(path: string): string {
    checkLimit('TEXT_FILE_BYTES', this.stat(path)?.size ?? 0, 'the file', 'Shorten it.');
    return decodeStrictly(this.vault.readBytes(path));
  }

  /** A note's properties and body, or why they cannot be had. `text` is there either way, as far as it could be read. */
  note<Schema extends z.ZodType>(
    path: string,
    schema: Schema,
  ): { text: string } & ({ fields: z.output<Schema>; body: string } | { fault: string }) {
    let text = '';
    try {
      text = this.read(path).trimStart().replace(/\r\n?/g, '\n');
      if (text.includes('\0')) throw new Error('the file is not UTF-8 text; save it again as UTF-8');
      if (text.startsWith('---') && splitNote(text).yaml === undefined) {
        throw new Error('the properties must stand between two lines of exactly ---');
      }
      const { properties, body, fault } = parseNote(text);
      if (fault !== undefined) throw new Error(fault);
      return { text, fields: parseFields(schema, properties), body: body.trim() };
    } catch (error) {
      return { text: text || this.vault.readIfPossible(path), fault: messageOf(error) };
    }
  }

  #look(path: string): fs.Stats | undefined {
    try {
      return this.vault.stat(path);
    } catch {
      return undefined; // Reading it will say why.
    }
  }
}

/** One property's value from a note that does not parse. */
export function salvage(text: string, key: RegExp): string | undefined {
  const line = new RegExp(
    `^[\\t ]*(?:${key.source})[\\t ]*:[\\t ]*(?:"([^"\\n]+)|'([^'\\n]+)|(\\S.*?)(?: #.*)?$)`,
    'im',
  ).exec(text);
  return (line?.[1] ?? line?.[2] ?? line?.[3])?.trim();
}
