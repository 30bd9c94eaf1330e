import type * as z from 'zod';
import { messageOf, parseFields } from '../errors.ts';
import { parseNote, splitNote } from '../frontmatter.ts';

export interface FolderEntry {
  name: string;
  isFile(): boolean;
  isDirectory(): boolean;
}

/** The files that configure a room: on disk for the bridge, in Obsidian's vault for a plugin that has no bridge. */
export interface NoteSource {
  /** Visible entries, sorted by name; none when there is no such folder. */
  list(folder: string): FolderEntry[];
  exists(path: string): boolean;
  /** Throws why it cannot. */
  read(path: string): string;
  /** As much as can be read. */
  readIfPossible(path: string): string;
}

/** A note's properties and body, or why they cannot be had. `text` is there either way, as far as it could be read. */
export function readNote<Schema extends z.ZodType>(
  source: NoteSource,
  path: string,
  schema: Schema,
): { text: string } & ({ fields: z.output<Schema>; body: string } | { fault: string }) {
  let text = '';
  try {
    text = source.read(path).trimStart().replace(/\r\n?/g, '\n');
    if (text.includes('\0')) throw new Error('the file is not UTF-8 text; save it again as UTF-8');
    if (text.startsWith('---') && splitNote(text).yaml === undefined) {
      throw new Error('the properties must stand between two lines of exactly ---');
    }
    const { properties, body, fault } = parseNote(text);
    if (fault !== undefined) throw new Error(fault);
    return { text, fields: parseFields(schema, properties), body: body.trim() };
  } catch (error) {
    return { text: text || source.readIfPossible(path), fault: messageOf(error) };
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
