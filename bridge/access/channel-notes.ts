import { CHAT_FOLDER, DEFAULT_CHANNEL } from '../../core/layout.ts';
import { channelProperties, type Channel } from '../../core/notes.ts';
import { baseName, fold, isNote } from '../../core/paths.ts';
import { splitNote } from '../vault/frontmatter.ts';
import { salvage, type Sources } from './sources.ts';

/** Each folder in `folder` is a channel. general comes first. */
export function readChannels(sources: Sources, folder: string): Channel[] {
  const channels = sources
    .list(folder)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => readChannel(sources, `${folder}/${name}`));
  for (const channel of channels) {
    const rivals = channels.filter(({ id }) => fold(id) === fold(channel.id));
    const owner = rivals.find(({ id, name }) => id === name) ?? rivals[0];
    if (!owner || owner === channel) continue;
    channel.fault ??= `id: "${channel.id}" is taken by ${owner.folder}; give this channel another`;
    channel.id = channel.folder;
  }
  return channels.sort((a, b) => Number(fold(b.id) === DEFAULT_CHANNEL) - Number(fold(a.id) === DEFAULT_CHANNEL));
}

function readChannel(sources: Sources, folder: string): Channel {
  const name = baseName(folder);
  const path = findNote(sources, folder);
  const bare = {
    ...channelProperties.parse({}),
    id: name,
    hasOwnId: false,
    name,
    topic: '',
    folder,
    path: path ?? `${folder}/${name}.md`,
  };
  if (path === undefined) return bare;
  const note = sources.note(path, channelProperties);
  if ('fault' in note) return { ...bare, id: salvage(note.text, /id/) ?? name, fault: note.fault };
  // An editor or a sync that is in the middle of writing the note must not open the whole vault.
  if (note.text === '' && sources.stat(`${folder}/${CHAT_FOLDER}`))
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
function findNote(sources: Sources, folder: string): string | undefined {
  const notes = sources
    .list(folder)
    .filter((entry) => entry.isFile() && isNote(entry.name))
    .map(({ name }) => `${folder}/${name}`);
  const named = notes.find((path) => fold(baseName(path)) === fold(`${baseName(folder)}.md`));
  const configures = (path: string) => {
    const { yaml = '' } = splitNote(sources.note(path, channelProperties).text);
    // Any note may list `members`. `reads` alone is enough, since passing over it would open the whole vault.
    return (
      /^reads *:/im.test(yaml) ||
      (/^id *:/im.test(yaml) && /^(writes|members) *:|^mode *: *["']?(auto|mention)\b/im.test(yaml))
    );
  };
  return named !== undefined && configures(named) ? named : (notes.find(configures) ?? named);
}
