// A note's properties and text as the fields of a form.
import * as z from 'zod';
import { messageOf, parseFields } from '../../../core/errors.ts';
import { SETTINGS_NOTE } from '../../../core/layout.ts';
import * as property from '../../../core/properties.ts';
import { INSTRUCTIONS } from '../../../core/settings-protocol.ts';
import { parseNote, removeProperty, setBody, setProperty, splitNote } from '../../vault/frontmatter.ts';
import type { Vault } from '../../vault/vault.ts';

export interface FieldEdit {
  field: string;
  from: string;
  to: string;
}

const storable = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);
const shown = z.preprocess((given) => [given].flat(3), z.array(z.string().nullish()).catch([]));

/** The fields as they are typed, valid or not, so that a wrong one can be mended. Undefined when the YAML is broken. */
export function readFields(stored: string, fields: readonly string[]): Record<string, string> | undefined {
  const text = stored.trimStart().replace(/\r\n?/g, '\n');
  const { properties, body, fault } = parseNote(text);
  if (fault || (text.startsWith('---') && splitNote(text).yaml === undefined)) return undefined;
  const valueOf = (field: string) =>
    field === INSTRUCTIONS ? body : shown.parse(properties[keyOf(properties, field)]).join(', ');
  return Object.fromEntries(fields.map((field) => [field, valueOf(field).trim()]));
}

/**
 * Checks an edit against the field's rule and the note as it is now. Gives the parsed value, and a function that writes
 * it and leaves every other byte.
 */
export function planEdit(vault: Vault, path: string, { field, from, to }: FieldEdit, rule: z.ZodType) {
  const typed = to.trim();
  const parsed = parseFields(rule, typed || undefined);
  const value = typed === '' ? undefined : storable.parse(parsed);
  const now = readFields(vault.readIfPossible(path), [field])?.[field];
  if (!vault.stat(path)) throw new Error(`${path} was moved or deleted.`);
  if (now === undefined) throw new Error(`The properties of ${path} cannot be read. Mend the note first.`);
  if (now !== from.trim() && now !== typed)
    throw new Error('This was changed in the note meanwhile, so it was not saved.');
  const write = () =>
    updateNote(vault, path, (text) => {
      if (now === typed) return text;
      if (field === INSTRUCTIONS) return setBody(text, typed);
      const key = keyIn(text, field);
      return value === undefined ? removeProperty(text, key) : setProperty(text, key, value);
    });
  return { value, write };
}

export function updateSettings(vault: Vault, { root }: { root: string }, change: (text: string) => string): void {
  const path = `${root}/${SETTINGS_NOTE}`;
  if (!vault.stat(path)) throw new Error(`${path} is missing. Restore it, or run "vaultroom init".`);
  updateNote(vault, path, change);
}

/** Rewrites a note that exists. An error names it. */
function updateNote(vault: Vault, path: string, change: (text: string) => string): void {
  try {
    vault.update(path, (text) => (text === undefined ? text : change(text)));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** How the note spells a property. Writing `memoryDir` beside `memory_dir` would break it. */
export function keyIn(text: string, field: string): string {
  return keyOf(parseNote(text.replace(/\r\n?/g, '\n')).properties, field);
}

function keyOf(properties: Record<string, unknown>, field: string): string {
  const schema = property.properties({ [field]: z.string().optional() });
  const keys = Object.keys(properties);
  return schema.safeParse(Object.fromEntries(keys.map((key) => [key, key]))).data?.[field] ?? field;
}
