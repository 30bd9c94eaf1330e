// What Obsidian and its plugins keep about templates and daily notes. An empty field means the default.
import * as z from 'zod';
import { messageOf, parseFields } from '../../../core/errors.ts';
import { tidyPath } from '../../../core/paths.ts';
import { decodeStrictly, type Vault } from '../../vault/vault.ts';

const field = z
  .string()
  .nullish()
  .transform((given) => given?.trim() || undefined);
const period = z.object({
  enabled: z.boolean().nullish(),
  folder: field,
  format: field,
  template: field,
  templatePath: field,
});
const periodicNotes = z.object({
  daily: period.nullish(),
  activeCalendarSet: field,
  calendarSets: z.array(z.object({ id: field, day: period.nullish() })).nullish(),
});

export const DATE_FORMAT = 'YYYY-MM-DD';

export function templateSettings(vault: Vault) {
  const given = read(vault, 'templates.json', z.object({ folder: field, dateFormat: field, timeFormat: field }));
  return {
    folder: given?.folder && tidyPath(given.folder),
    dateFormat: given?.dateFormat ?? DATE_FORMAT,
    timeFormat: given?.timeFormat ?? 'HH:mm',
  };
}

/** Those of Periodic Notes when it is on and has daily notes, else the core plugin's. */
export function dailySettings(vault: Vault): { folder: string; format: string; template?: string } {
  const given = periodicDay(vault) ?? read(vault, 'daily-notes.json', period);
  return {
    folder: tidyPath(given?.folder ?? folderForNewNotes(vault) ?? ''),
    format: given?.format ?? DATE_FORMAT,
    template: given?.template ?? given?.templatePath,
  };
}

function periodicDay(vault: Vault): z.output<typeof period> | undefined {
  if (!read(vault, 'community-plugins.json', z.array(z.unknown()))?.includes('periodic-notes')) return undefined;
  const { daily, calendarSets, activeCalendarSet } =
    read(vault, 'plugins/periodic-notes/data.json', periodicNotes) ?? {};
  const day = (calendarSets?.find(({ id }) => id === activeCalendarSet) ?? calendarSets?.[0])?.day ?? daily;
  return day?.enabled ? day : undefined;
}

function folderForNewNotes(vault: Vault): string | undefined {
  const app = read(vault, 'app.json', z.object({ newFileLocation: field, newFileFolderPath: field }));
  return app?.newFileLocation === 'folder' ? app.newFileFolderPath : undefined;
}

function read<Schema extends z.ZodType>(vault: Vault, name: string, schema: Schema): z.output<Schema> | undefined {
  const folders = vault.listHidden('').filter((folder) => vault.stat(`${folder}/core-plugins.json`));
  const path = `${folders.includes('.obsidian') ? '.obsidian' : (folders[0] ?? '.obsidian')}/${name}`;
  if (!vault.stat(path)) return undefined;
  try {
    const text = decodeStrictly(vault.readBytes(path)).trim();
    return text === '' ? undefined : parseFields(schema, JSON.parse(text));
  } catch (error) {
    throw new Error(`${path} cannot be read (${messageOf(error)}). A person must mend it.`, { cause: error });
  }
}
