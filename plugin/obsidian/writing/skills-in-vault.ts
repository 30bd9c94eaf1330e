import type { Vault } from 'obsidian';
import { SETTINGS_NOTE } from '../../../core/layout.ts';
import { settingsProperties } from '../../../core/notes.ts';
import { readNote } from '../../../core/room/note-source.ts';
import { placesOf } from '../../../core/room/places.ts';
import { rootIn } from '../../../core/room/roster.ts';
import { readSkills, type Skill } from '../../../core/skills/read-skills.ts';
import { withNotes } from '../away/vault-notes.ts';

/** The skills as Obsidian has them, for when there is no bridge. It cannot see symbolic links. */
export function skillsInVault(vault: Vault): Promise<Skill[]> {
  return withNotes(vault, (notes) => {
    const root = rootIn(notes);
    if (root === undefined) return [];
    const settings = readNote(notes, `${root}/${SETTINGS_NOTE}`, settingsProperties);
    if ('fault' in settings) return [];
    const source = { ...notes, realPath: (path: string) => path, stat: (path: string) => notes.exists(path) };
    const excluded = settings.fields.exclude.flatMap((entry) => placesOf(source, entry).map(({ path }) => path));
    return readSkills(source, root, excluded).skills;
  });
}
