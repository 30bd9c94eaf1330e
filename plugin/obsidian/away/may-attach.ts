import type { Vault } from 'obsidian';
import { SETTINGS_NOTE } from '../../../core/layout.ts';
import { settingsProperties, type Channel } from '../../../core/notes.ts';
import { readNote } from '../../../core/room/note-source.ts';
import { filtersIn, placeJudge, placesOf } from '../../../core/room/places.ts';
import type { Roster } from '../../../core/room/roster.ts';
import { withNotes } from './vault-notes.ts';

/** Whether the channel's agents may read a note, by the gate's rule. Like the gate, it says no when in doubt. */
export async function mayAttach(vault: Vault, roster: Roster, channel: Channel, path: string): Promise<boolean> {
  const { root, agents } = roster;
  const note = await withNotes(vault, (source) => readNote(source, `${root}/${SETTINGS_NOTE}`, settingsProperties));
  if ('fault' in note || channel.fault) return false;
  const disk = { realPath: (given: string) => given, stat: (given: string) => vault.getAbstractFileByPath(given) };
  const placesIn = (entries: string[]) => entries.flatMap((entry) => placesOf(disk, entry));
  const pathsIn = (entries: string[]) => placesIn(entries).map((place) => place.path);
  const { exclude, memoryRoot } = note.fields;
  // It may have been renamed, and be the very folder that holds the note.
  if (placesIn(exclude).some(({ exists }) => !exists)) return false;

  const appSettings = `${vault.configDir}/app.json`;
  const bounds = {
    root,
    excluded: pathsIn(exclude),
    memories: agents.flatMap(({ memoryDir }) => (memoryDir === undefined ? [] : { folder: memoryDir })),
    memoryRoots: { all: memoryRoot === undefined ? [] : [memoryRoot] },
    obsidianFilters: (await vault.adapter.exists(appSettings)) ? filtersIn(await vault.adapter.read(appSettings)) : [],
  };
  const place = placeJudge(bounds, { ...channel, reads: pathsIn(channel.reads), writes: pathsIn(channel.writes) })(
    path,
  );
  return place === 'note' || place === 'object';
}
