// A conversation is a channel's own chat, or one of its threads. Its id is `<channel id>` or `<channel id>/<thread id>`.
import { CHAT_FOLDER, parseTranscriptName, THREADS_FOLDER } from '../layout.ts';
import type { Channel } from '../notes.ts';
import { baseName, isHidden, isWithin, parentOf } from '../paths.ts';
import type { NoteSource } from './note-source.ts';
import type { Roster } from './roster.ts';
import { findChannel, lookUpChannel } from './members.ts';

export interface Conversation {
  id: string;
  channel: Channel;
  /** The name of the thread's folder. */
  thread?: string;
  /** The folder of its transcript files. */
  chat: string;
}

/** How the name of a subagent's thread starts. A title never gives a name with `_`. */
export const SUBAGENT_PREFIX = 'subagent_';

export function isSubagents({ thread }: Pick<Conversation, 'thread'>): boolean {
  return thread?.startsWith(SUBAGENT_PREFIX) === true;
}

export function conversationIn(channel: Channel, thread?: string): Conversation {
  return thread === undefined
    ? { id: channel.id, channel, chat: `${channel.folder}/${CHAT_FOLDER}` }
    : {
        id: `${channel.id}/${thread}`,
        channel,
        thread,
        chat: `${channel.folder}/${THREADS_FOLDER}/${thread}/${CHAT_FOLDER}`,
      };
}

/** The channel may be given by its name. Whether the thread exists is not checked. */
export function lookUpConversation(config: Roster, given?: string): Conversation | undefined {
  const whole = lookUpChannel(config, given);
  if (whole || given === undefined) return whole && conversationIn(whole);
  const [channel, thread] = [lookUpChannel(config, parentOf(given)), baseName(given)];
  return channel && /^[^\\]+$/.test(thread) && !isHidden(thread) ? conversationIn(channel, thread) : undefined;
}

export function findConversation(config: Roster, given?: string): Conversation {
  return lookUpConversation(config, given) ?? conversationIn(findChannel(config, given));
}

/** The channel's own chat, then its threads. */
export function conversationsOf(vault: Pick<NoteSource, 'list'>, channel: Channel): Conversation[] {
  const threads = vault.list(`${channel.folder}/${THREADS_FOLDER}`).filter((entry) => entry.isDirectory());
  return [conversationIn(channel), ...threads.map(({ name }) => conversationIn(channel, name))];
}

/** The conversation of `channel` that has a transcript file at this path. */
export function conversationAt(channel: Channel, path: string): Conversation | undefined {
  if (!isWithin(path, channel.folder) || !parseTranscriptName(path)) return undefined;
  const chat = parentOf(path);
  return [undefined, baseName(parentOf(chat))]
    .map((thread) => conversationIn(channel, thread))
    .find((one) => one.chat === chat);
}

/** The thread whose folder directly holds this file, as it does its note. */
export function threadAround(channel: Channel, path: string): Conversation | undefined {
  const folder = parentOf(path);
  return parentOf(folder) === `${channel.folder}/${THREADS_FOLDER}`
    ? conversationIn(channel, baseName(folder))
    : undefined;
}
