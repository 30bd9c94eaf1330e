import type { Thread } from '../channel-protocol.ts';
import { localInstant, THREADS_FOLDER } from '../layout.ts';
import type { Channel } from '../notes.ts';
import { isNote, slugOf } from '../paths.ts';
import * as property from '../properties.ts';
import { oneLine } from '../text.ts';
import { formatNote, parseNote } from '../frontmatter.ts';
import { conversationIn } from './conversations.ts';
import type { NoteSource } from './note-source.ts';

const TITLE_LENGTH = 200;

/** Short, since it stands twice in the note's path and Windows limits a path's length. */
const SLUG_LENGTH = 24;

const threadProperties = property.properties({
  title: property.text.optional().catch(undefined),
  created: property.text.optional().catch(undefined),
});

export function threadFolder(channel: Channel, thread: string): string {
  return `${channel.folder}/${THREADS_FOLDER}/${thread}`;
}

/** The note named after the folder or, when only one of the two was renamed, the folder's first. It may not exist. */
export function threadNoteIn(vault: Pick<NoteSource, 'list' | 'exists'>, channel: Channel, thread: string): string {
  const folder = threadFolder(channel, thread);
  const named = `${folder}/${thread}.md`;
  if (vault.exists(named)) return named;
  const [other] = vault
    .list(folder)
    .filter((entry) => entry.isFile() && isNote(entry.name))
    .map(({ name }) => `${folder}/${name}`)
    .sort();
  return other ?? named;
}

/** A thread whose note is missing or broken goes by its folder's name. */
export function readThreadNote(
  vault: Pick<NoteSource, 'readIfPossible'>,
  path: string,
  thread: string,
): { title: string; created?: string } {
  const { title = '', created } =
    threadProperties.safeParse(parseNote(vault.readIfPossible(path)).properties).data ?? {};
  return { title: oneLine(title, TITLE_LENGTH) || thread, created };
}

/** The id ends in 40 random bits, given in hex, so that two clones do not choose the same one. */
export function newThread(channel: Channel, given: string, random: string): { id: string; path: string; note: string } {
  const title = checkTitle(given);
  const slug = [...slugOf(title, 'thread')].slice(0, SLUG_LENGTH).join('').replace(/-$/, '');
  const id = `${slug}-${random}`;
  const note = formatNote({ title, created: new Date().toISOString() }, '');
  return { id, path: `${threadFolder(channel, id)}/${id}.md`, note };
}

/** `time` is that of its last activity. */
export function threadState(channel: Channel, id: string, title: string, time: number): Thread {
  return { id, channel: conversationIn(channel, id).id, title, at: localInstant(time) };
}

export function checkTitle(given: string): string {
  const title = oneLine(given);
  if (title === '') throw new Error('The title is empty. Say what the conversation is about.');
  if (title.length > TITLE_LENGTH) throw new Error(`The title has over ${TITLE_LENGTH} characters. Shorten it.`);
  return title;
}
