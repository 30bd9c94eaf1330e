import { CHAT_FOLDER, DEFAULT_CHANNEL, THREADS_FOLDER } from '../layout.ts';
import { channelProperties, type Channel } from '../notes.ts';
import { baseName, fold, isNote } from '../paths.ts';
import { splitNote } from '../frontmatter.ts';
import { readJoinRequests } from './join-requests.ts';
import { readNote, salvage, type NoteSource } from './note-source.ts';

/** A channel that is moved into this folder of Channels is archived. */
export const ARCHIVE_FOLDER = 'Archive';

/** Each folder in `folder`, or in its archive, is a channel. general comes first. */
export function readChannels(sources: NoteSource, folder: string): Channel[] {
  const folders = foldersIn(sources, folder);
  const archives = folders.filter((path) => isArchive(sources, path));
  const channels = [
    ...folders.filter((path) => !archives.includes(path)).map((path) => readChannel(sources, path)),
    ...archives
      .flatMap((path) => foldersIn(sources, path))
      .map((path) => ({ ...readChannel(sources, path), archived: true })),
  ];
  for (const channel of channels) {
    const rivals = channels.filter(({ id }) => fold(id) === fold(channel.id));
    const owner = rivals.find(({ id, name }) => id === name) ?? rivals[0];
    if (!owner || owner === channel) continue;
    channel.fault ??= `id: "${channel.id}" is taken by ${owner.folder}; give this channel another`;
    channel.id = channel.folder;
  }
  return channels.sort((a, b) => Number(fold(b.id) === DEFAULT_CHANNEL) - Number(fold(a.id) === DEFAULT_CHANNEL));
}

function foldersIn(sources: NoteSource, folder: string): string[] {
  return sources
    .list(folder)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${folder}/${name}`);
}

/** With a channel's note or chat of its own, it is a channel that happens to have the name. */
function isArchive(sources: NoteSource, folder: string): boolean {
  return (
    fold(baseName(folder)) === fold(ARCHIVE_FOLDER) &&
    findNote(sources, folder) === undefined &&
    ![CHAT_FOLDER, THREADS_FOLDER].some((name) => sources.exists(`${folder}/${name}`))
  );
}

function readChannel(sources: NoteSource, folder: string): Channel {
  const name = baseName(folder);
  const path = findNote(sources, folder);
  const bare = {
    ...channelProperties.parse({}),
    id: name,
    hasOwnId: false,
    name,
    topic: '',
    requests: readJoinRequests(sources, folder),
    folder,
    path: path ?? `${folder}/${name}.md`,
  };
  if (path === undefined) return bare;
  const note = readNote(sources, path, channelProperties);
  if ('fault' in note) return { ...bare, id: salvage(note.text, /id/) ?? name, fault: note.fault };
  // An editor or a sync that is in the middle of writing the note must not open the whole vault.
  if (note.text === '' && sources.exists(`${folder}/${CHAT_FOLDER}`))
    return { ...bare, fault: 'the note is empty; restore it, or delete it for the defaults' };
  return {
    ...bare,
    ...note.fields,
    id: note.fields.id ?? name,
    hasOwnId: note.fields.id !== undefined,
    topic: note.body,
  };
}

/** The note named after the folder. When only one of the two was renamed, the note that has a channel's properties. */
function findNote(sources: NoteSource, folder: string): string | undefined {
  const notes = sources
    .list(folder)
    .filter((entry) => entry.isFile() && isNote(entry.name))
    .map(({ name }) => `${folder}/${name}`);
  const named = notes.find((path) => fold(baseName(path)) === fold(`${baseName(folder)}.md`));
  const configures = (path: string) => configuresChannel(readNote(sources, path, channelProperties).text);
  return named !== undefined && configures(named) ? named : (notes.find(configures) ?? named);
}

/** Whether a note in a channel's folder could be taken for the channel's own. */
export function configuresChannel(text: string): boolean {
  const { yaml = '' } = splitNote(/^\s*---/.test(text) ? text.trimStart().replace(/\r\n?/g, '\n') : '');
  // Any note may list `members`. `reads` alone is enough, since passing over it would open the whole vault.
  return (
    /^reads *:/im.test(yaml) ||
    (/^id *:/im.test(yaml) && /^(writes|members|archived) *:|^mode *: *["']?(auto|mention)\b/im.test(yaml))
  );
}
