import { AGENTS_FOLDER, CHANNELS_FOLDER, SETTINGS_NOTE } from '../../../core/layout.ts';
import { settingsProperties } from '../../../core/notes.ts';
import { readAgents } from '../../../core/room/agent-notes.ts';
import { readChannels } from '../../../core/room/channel-notes.ts';
import { readNote, type NoteSource } from '../../../core/room/note-source.ts';
import { faultsOf, rootIn, type Roster } from '../../../core/room/roster.ts';

/** Undefined when the vault has no room. While it is `paused`, its format may be one that this version must not write. */
export function readRoster(source: NoteSource): Roster | undefined {
  const root = rootIn(source);
  if (root === undefined) return undefined;
  const path = `${root}/${SETTINGS_NOTE}`;
  const note = readNote(source, path, settingsProperties);
  const agents = readAgents(source, `${root}/${AGENTS_FOLDER}`);
  const channels = readChannels(source, `${root}/${CHANNELS_FOLDER}`);
  const settings =
    'fault' in note ? { paused: `${path}: ${note.fault}` } : { model: note.fields.model, home: note.fields.home };
  return { root, ...settings, agents, channels, problems: faultsOf([...agents, ...channels]) };
}
