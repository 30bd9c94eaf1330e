import { messageOf } from '../../core/errors.ts';
import { localInstant, parseTranscriptName } from '../../core/layout.ts';
import { checkLimit } from '../../core/limits.ts';
import { nextId } from '../../core/message-id.ts';
import { isSpeech, ME } from '../../core/message.ts';
import type { Channel } from '../../core/notes.ts';
import type { RoomEvent } from '../../core/protocol.ts';
import type { Config } from '../access/config.ts';
import { conversationsOf, findConversation, lookUpConversation, type Conversation } from '../access/conversations.ts';
import type { Vault } from '../vault/vault.ts';
import { agentsOf } from '../access/members.ts';
import type { Device } from '../device/device.ts';
import type { Journal, JournalEntry } from '../device/journal.ts';
import { withoutPath, type Draft, type StoredMessage, type Transcripts } from '../transcript/transcripts.ts';
import { awaitsAnswer, FRESH_MS, isAnswerBy, recoveryOf } from './recovery.ts';
import { routeMessage } from './route.ts';
import type { TurnQueue } from './turn-queue.ts';
import { notice, type Turn } from './turn.ts';

export interface RoomParts {
  vault: Vault;
  config: () => Config;
  device: Device;
  transcripts: Transcripts;
  journal: Journal;
  queue: TurnQueue;
  runTurn(turn: Turn): Promise<Draft>;
  publish(event: RoomEvent): void;
}

/**
 * Takes each message from the transcript to its answers. The transcript is the queue and the journal says how far each
 * message has come, so every step here can be cut off by a crash. Only the holder of the bridge's lock has a room.
 */
export class Room {
  readonly #parts: RoomParts;
  #isClosing = false;

  constructor(parts: RoomParts) {
    this.#parts = parts;
  }

  post(channel: Conversation, text: string, tags: string[] = []): StoredMessage {
    if (text.trim() === '') throw new Error('The message is empty. Write something to send.');
    checkLimit('MESSAGE_BYTES', Buffer.byteLength(text), 'The message', 'Put the text in a note, and link to it.');
    const { person } = this.#parts.config();
    const meta = { by: person ?? ME, tags: tags.length > 0 ? tags.map((tag) => tag.replace(/^#/, '')) : undefined };
    const message = this.#append(channel.id, { kind: 'person', name: person ?? 'Me', text, meta });
    this.#dispatch(channel, message, message.id);
    return message;
  }

  /** Answers a message again, or for the first time. `after` is an id above all of its earlier answers. */
  retry(channel: Conversation, id: string): { id: string; after: string } {
    const { transcripts, queue } = this.#parts;
    const found = transcripts.find(channel.chat, id);
    const message = found?.kind === 'notice' && found.meta.re ? transcripts.find(channel.chat, found.meta.re) : found;
    if (message?.kind !== 'person')
      throw new Error(`There is no message ${id} from a person in ${channel.channel.name}.`);
    if (queue.live({ re: message.id }).length > 0) throw new Error('That message is being answered.');
    const after = transcripts.tick();
    this.#dispatch(channel, message, after);
    return { id: message.id, after };
  }

  answersTo(channel: Conversation, id: string, after = id): StoredMessage[] {
    return this.#parts.transcripts.earliest(channel.chat, {
      after: id > after ? id : after,
      keep: ({ meta }) => meta.re === id,
    });
  }

  /** Takes up whatever is waiting: turns that a crash cut off or a pause held, and messages that others appended. */
  resume(): void {
    const { config, journal, queue, device } = this.#parts;
    const now = Date.now();
    const attempt = (step: () => void) => {
      try {
        step();
      } catch (error) {
        device.log('resuming', error);
      }
    };
    for (const entry of journal.unfinished()) {
      if (now - entry.time < FRESH_MS && queue.live({ re: entry.id }).length === 0) attempt(() => this.#recover(entry));
    }
    for (const channel of config().channels.flatMap((one) => conversationsOf(this.#parts.vault, one)))
      attempt(() => this.#sweep(channel, now));
  }

  /** Cuts off all turns and records nothing more, so that the next bridge runs them. */
  async close(): Promise<void> {
    this.#isClosing = true;
    this.#parts.queue.stop({});
    await this.#parts.queue.finished({}).catch(() => undefined);
  }

  #sweep(channel: Conversation, now: number): void {
    const { transcripts, journal, device } = this.#parts;
    const waiting = transcripts.earliest(channel.chat, {
      after: nextId(Math.max(now - FRESH_MS, journal.since - 1000)),
      keep: (message, path) =>
        !journal.get(message.id) &&
        awaitsAnswer(message, device.name, journal.since, now) &&
        parseTranscriptName(path)?.device === device.name,
    });
    for (const message of waiting) {
      if (this.answersTo(channel, message.id).length === 0) this.#dispatch(channel, message, message.id);
      else journal.record({ id: message.id, channel: channel.id, time: now, after: message.id, turns: [] });
    }
  }

  #recover({ id, channel: channelId, after, turns }: JournalEntry): void {
    const { config, transcripts, journal } = this.#parts;
    const channel = lookUpConversation(config(), channelId);
    const message = channel && transcripts.find(channel.chat, id);
    if (!channel || !message || pauseOf(config(), channel.channel)) return;
    if (!turns) return this.#dispatch(channel, message, after);
    const answers = this.answersTo(channel, id, after);
    for (const [agent, turn] of turns.filter(([, { ended }]) => !ended)) {
      const recovery = recoveryOf(
        turn,
        answers.some((answer) => isAnswerBy(answer, agent)),
      );
      if (recovery === 'run') {
        this.#enqueue(channel.id, message, agent);
        continue;
      }
      if (recovery === 'ask') {
        const cause = turn.changed ? 'after it had begun to save something' : 'twice';
        const text = `The bridge stopped during this turn, ${cause}, so it was not run again. Retry when you are ready.`;
        this.#append(channel.id, notice(text, { re: id, agent, retry: true }));
      }
      journal.recordTurn(id, agent, () => ({ ended: true }));
    }
  }

  #dispatch(channel: Conversation, message: StoredMessage, after: string): void {
    const { config, journal } = this.#parts;
    const entry = { id: message.id, channel: channel.id, time: Date.now(), after };
    const pause = pauseOf(config(), channel.channel);
    if (pause) {
      journal.record(entry);
      this.#append(
        channel.id,
        notice(`Agents are paused, and will answer once this is mended. ${pause}.`, { re: message.id }),
      );
      return;
    }

    const members = agentsOf(config(), channel.channel);
    const routed = routeMessage(message, channel.channel.mode, members).map(({ id }) => id);
    // A retry asks only those who have not answered in full, unless all have.
    const answered =
      after === message.id
        ? []
        : this.answersTo(channel, message.id).filter((answer) => isSpeech(answer) && !answer.meta.cut);
    const pending = routed.filter((agent) => !answered.some((answer) => isAnswerBy(answer, agent)));
    const agents = pending.length > 0 ? pending : routed;
    journal.record({ ...entry, turns: agents.map((agent) => [agent, { starts: 0 }]) });
    for (const agent of agents) this.#enqueue(channel.id, message, agent);
    if (members.length === 0 && channel.channel.mode === 'auto') {
      const text = `No agent is in this channel. Add a note to ${config().root}/Agents, and its id to members in ${channel.channel.path}.`;
      this.#append(channel.id, notice(text, { re: message.id, retry: true }));
    }
  }

  #enqueue(channel: string, queued: StoredMessage, agent: string): void {
    const { config, transcripts, journal, queue } = this.#parts;
    const { id } = queued;
    queue.add({ channel, re: id, agent }, async (signal, onProgress) => {
      if (this.#isClosing) return;
      try {
        // While it waited, the person may have reworded or deleted it.
        const message = transcripts.find(findConversation(config(), channel).chat, id);
        if (message) {
          journal.recordTurn(id, agent, ({ starts }) => ({ starts: starts + 1 }));
          const beforeChange = () => journal.recordTurn(id, agent, () => ({ changed: true }));
          const draft = await this.#parts.runTurn({ agent, channel, message, signal, onProgress, beforeChange });
          if (this.#isClosing) return;
          this.#append(channel, draft);
        }
        journal.recordTurn(id, agent, () => ({ ended: true }));
      } catch (error) {
        throw this.#reportUnsaved(channel, id, agent, error);
      }
    });
  }

  /** The channel is looked up anew, since its folder may have been renamed during a turn. */
  #append(channel: string, draft: Draft): StoredMessage {
    const { config, transcripts } = this.#parts;
    const message = transcripts.append(findConversation(config(), channel).chat, draft);
    this.#parts.publish({ type: 'message', channel, message: withoutPath(message) });
    return message;
  }

  /** The transcript cannot be written, so the notice goes to the open views alone. */
  #reportUnsaved(channel: string, re: string, agent: string, cause: unknown): Error {
    const text = `The reply could not be saved: ${messageOf(cause)}`;
    const { kind, meta } = notice(text, { re, agent, retry: true });
    this.#parts.device.log('saving a reply', cause);
    const message = { id: this.#parts.transcripts.tick(), kind, text, meta: { ...meta, at: localInstant(Date.now()) } };
    this.#parts.publish({ type: 'message', channel, message });
    return new Error(text, { cause });
  }
}

function pauseOf({ paused }: Config, { path, fault }: Channel): string | undefined {
  return paused ?? (fault && `${path}: ${fault}`);
}
