// What a person does to one memory, as OKF records it.
import { isAbsolute } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { defuse } from '../../core/inert.ts';
import { localInstant } from '../../core/layout.ts';
import type { MemoryChange } from '../../core/memory-protocol.ts';
import { parentOf } from '../../core/paths.ts';
import { addRecordToProperty, removeProperty, setProperty, splitNote } from '../vault/frontmatter.ts';
import { trashNote } from '../vault/trash.ts';
import type { Vault } from '../vault/vault.ts';
import { INDEX_FILE, type Bundle } from './bundle.ts';
import { linkToNote, withEntriesFor } from './index-file.ts';

const LOGGED = { verify: 'Verification', deprecate: 'Deprecation', restore: 'Restoration', delete: 'Deletion' };

interface Curation {
  /** The note's path in the bundle. */
  name: string;
  change: MemoryChange;
  person: string;
  time: number;
}

/** Changes the note, and gives the line for the log. */
export function curate(vault: Vault, bundle: Bundle, curation: Curation): { line: string; trashed?: string } {
  const { name, change, person, time } = curation;
  const path = `${bundle.folder}/${name}`;
  const note = bundle.notes().get(name);
  if (!note) throw new Error(`${name} is no longer among these memories. It was moved or deleted.`);
  const clock = localInstant(time).slice(11, 19);
  const line = `* **${LOGGED[change]}**: ${linkToNote(name, note.title)} · ${defuse(person)}, ${clock}`;
  try {
    if (change === 'delete') return { line, trashed: discard(vault, bundle.folder, name) };
    vault.update(path, (text) => (text === undefined ? text : marked(text, curation)));
    return { line };
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}

function marked(text: string, { change, person, time }: Curation): string {
  if (change === 'restore') return removeProperty(text, 'status');
  // OKF asks a type of every note that has properties.
  const typed = splitNote(text).yaml === undefined ? setProperty(text, 'type', 'Memory') : text;
  if (change === 'deprecate') return setProperty(typed, 'status', 'deprecated');
  return addRecordToProperty(typed, 'verified', { by: `human:${person}`, at: localInstant(time) });
}

/** Its line goes from every index, also where a person had reworded it. */
function discard(vault: Vault, folder: string, name: string): string {
  // Memory that is kept out of the vault must not enter it by way of the trash.
  const trashed = trashNote(vault, `${folder}/${name}`, isAbsolute(folder) ? folder : '');
  for (let below = name; below !== ''; below = parentOf(below)) {
    const prefix = below.slice(0, below.lastIndexOf('/') + 1);
    vault.update(
      `${folder}/${prefix}${INDEX_FILE}`,
      (index) => index && withEntriesFor([name.slice(prefix.length)], index, ''),
    );
  }
  return trashed;
}
