import { randomBytes } from 'node:crypto';
import type { Thread } from '../../core/channel-protocol.ts';
import { messageOf } from '../../core/errors.ts';
import { timeOfId } from '../../core/message-id.ts';
import type { Channel } from '../../core/notes.ts';
import { checkTitle, newThread, readThreadNote, threadFolder, threadState } from '../../core/room/thread-notes.ts';
import { conversationIn, conversationsOf, isSubagents } from '../../core/room/conversations.ts';
import { threadNote } from '../access/thread-notes.ts';
import type { Transcripts } from '../transcript/transcripts.ts';
import { setProperty } from '../vault/frontmatter.ts';
import { isSameStamp, stampOf, type Stamp, type Vault } from '../vault/vault.ts';

/** A channel's side conversations, as they are on disk at each call. */
export class Threads {
  readonly #vault: Vault;
  readonly #transcripts: Transcripts;
  readonly #notes = new Map<string, { stamp: Stamp; title: string; created?: string }>();

  constructor(vault: Vault, transcripts: Transcripts) {
    this.#vault = vault;
    this.#transcripts = transcripts;
  }

  /** Those of people, the latest activity first. */
  list(channel: Channel): Thread[] {
    return conversationsOf(this.#vault, channel)
      .filter((conversation) => !isSubagents(conversation))
      .flatMap(({ thread }) => (thread === undefined ? [] : this.#describe(channel, thread)))
      .sort((a, b) => b.time - a.time)
      .map(({ thread }) => thread);
  }

  create(channel: Channel, title: string): Thread {
    const { id, path, note } = newThread(channel, title, randomBytes(5).toString('hex'));
    this.#vault.create(path, note);
    return this.#describe(channel, id).thread;
  }

  retitle(channel: Channel, id: string, given: string): Thread {
    const [path, title] = [threadNote(this.#vault, channel, id), checkTitle(given)];
    try {
      this.#vault.update(path, (text = '') => setProperty(text, 'title', title));
    } catch (error) {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
    this.#notes.delete(path);
    return this.#describe(channel, id).thread;
  }

  #describe(channel: Channel, id: string): { thread: Thread; time: number } {
    const conversation = conversationIn(channel, id);
    const { title, created = '' } = this.#note(threadNote(this.#vault, channel, id), id);
    // File times would not do: a clone gives every file the same one.
    const [last] = this.#transcripts.latest(conversation.chat, { limit: 1 });
    const time = last
      ? timeOfId(last.id)
      : Date.parse(created) || (this.#vault.stat(threadFolder(channel, id))?.mtimeMs ?? 0);
    return { time, thread: threadState(channel, id, title, time) };
  }

  #note(path: string, id: string): { title: string; created?: string } {
    const stats = this.#vault.stat(path);
    if (!stats) return { title: id };
    const known = this.#notes.get(path);
    if (known && isSameStamp(known.stamp, stats)) return known;
    const note = { stamp: stampOf(stats), ...readThreadNote(this.#vault, path, id) };
    this.#notes.set(path, note);
    return note;
  }
}
