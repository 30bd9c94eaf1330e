// Asking to join, and the answers. Each device writes only its own note in the channel, so a sync has nothing to merge.
import { CHAT_FOLDER } from '../layout.ts';
import type { JoinRequest } from '../notes.ts';
import { isNote } from '../paths.ts';
import * as property from '../properties.ts';
import { readNote, type NoteSource } from './note-source.ts';

export const requestProperties = property.properties({
  /** This device's own request: its id, and who asks. */
  request: property.text.optional(),
  person: property.text.optional(),
  /** The ids of the requests that this device has answered. */
  approved: property.list.default([]),
  declined: property.list.default([]),
});

/** Inside the chat's folder, which agents cannot read as files. */
export function requestsFolder(channelFolder: string): string {
  return `${channelFolder}/${CHAT_FOLDER}/Requests`;
}

/** Oldest first. A note that cannot be read asks for nothing. */
export function readJoinRequests(sources: NoteSource, channelFolder: string): JoinRequest[] {
  const folder = requestsFolder(channelFolder);
  const notes = sources
    .list(folder)
    .filter((entry) => entry.isFile() && isNote(entry.name))
    .map(({ name }) => readNote(sources, `${folder}/${name}`, requestProperties))
    .flatMap((note) => ('fields' in note ? note.fields : []));
  const answerTo = (id: string) =>
    (['approved', 'declined'] as const).find((answer) => notes.some((note) => note[answer].includes(id)));
  return notes
    .flatMap(({ request: id, person }) => (id && person ? { id, person, answer: answerTo(id) } : []))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}
