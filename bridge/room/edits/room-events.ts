import { findComments, parseSigned } from '../../../core/comments.ts';
import { nextId } from '../../../core/message-id.ts';
import type { Channel } from '../../../core/notes.ts';
import type { Session } from '../../../core/protocol.ts';
import { oneLine } from '../../../core/text.ts';
import type { Change, TypedComment, TypingReport } from '../../../core/typing.ts';
import type { Config } from '../../access/config.ts';
import { conversationIn, type Conversation } from '../../../core/room/conversations.ts';
import type { Gate, Grant } from '../../access/gate.ts';
import { agentsOf } from '../../../core/room/members.ts';
import type { Device } from '../../device/device.ts';
import type { Spending } from '../../device/spending.ts';
import type { Decide } from '../../models/decision.ts';
import type { Transcripts } from '../../transcript/transcripts.ts';
import type { Catalog } from '../../vault/catalog.ts';
import type { Vault } from '../../vault/vault.ts';
import { pastBudget } from '../allowance.ts';
import { mentionsIn } from '../mentions.ts';
import { notice } from '../poster.ts';
import type { Room } from '../room.ts';
import { Arrivals } from './arrivals.ts';
import { audiencesOf, listeningGates } from './audience.ts';
import { deservesTurn, editQuestion } from './deserves-turn.ts';
import * as drafts from './drafts.ts';
import { Ledger } from './ledger.ts';

/** A batch makes this many offers in a channel. After so many in all, the next batch waits for the minute's end. */
const OFFERS = 5;
const OFFER_WINDOW_MS = 60_000;
/** How far back a channel is checked for another device's event about the same comment. */
const RECENT = { MS: 7 * 86_400_000, MESSAGES: 1000 };

type Offer = drafts.NoteComment & { agents: string[] };

interface Parts {
  vault: Vault;
  device: Device;
  catalog: Catalog;
  transcripts: Transcripts;
  config(): Config;
  gateFor(grant: Grant): Gate;
  decide: Decide;
  spending: Spending;
  room: Room;
  subscribe: Session['subscribe'];
}

/** Turns what happens in notes into events: what the person types may call an agent, and all else is only offered. */
export class RoomEvents {
  readonly #parts: Parts;
  readonly #ledger: Ledger;
  readonly #arrivals: Arrivals;
  readonly #closed = new AbortController();
  #offeredAt: number[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.subscribe((event) => event.type === 'message' && event.message.kind === 'person' && this.#arrivals.wake());
    this.#ledger = new Ledger(parts.device);
    this.#arrivals = new Arrivals({
      vault: parts.vault,
      catalog: parts.catalog,
      ledger: this.#ledger,
      gates: () => (parts.config().paused ? undefined : this.#gates()),
      isFlooded: () => Date.now() - (this.#offeredAt.at(-OFFERS) ?? 0) < OFFER_WINDOW_MS,
      onArrival: (comments) => this.#offer(comments),
      log: (what, error) => parts.device.log(what, error),
    });
  }

  start(): Promise<void> {
    return this.#arrivals.start();
  }

  close(): void {
    this.#closed.abort();
    this.#arrivals.close();
  }

  /** Resolves once any event is raised, with a sentence for each mention that reached nobody. */
  async typing({ comments = [], changes, ...report }: TypingReport): Promise<{ unheard: string[] }> {
    const path = this.#parts.vault.realPath(`./${report.path}`);
    this.#arrivals.wake();
    this.#arrivals.hold(path, changes !== undefined);
    const unheard = comments.flatMap((comment) => this.#commented(path, comment));
    if (changes) await this.#edited(path, changes);
    return { unheard };
  }

  #commented(path: string, { text, was, passage, earlier, to, at }: TypedComment): string[] {
    const config = this.#parts.config();
    if (this.#ledger.wasTyped(path, text, at)) return [];
    // A small change to someone else's comment does not make its mentions the person's.
    const isOwn = was === undefined || this.#ledger.wasTyped(path, was);
    const foreign = isOwn ? [] : mentionsIn(was, config.agents);
    const named = mentionsIn(text, config.agents);
    // A reply that names no agent is for the one who last wrote in its thread.
    const answered = config.agents.filter(({ name, fault }) => isOwn && !fault && oneLine(name, 80) === to).slice(0, 1);
    const mentioned = named.length > 0 ? named.filter((agent) => !foreign.includes(agent)) : answered;
    if (mentioned.length === 0) return [];
    if (config.paused)
      return [
        `Agents are paused. ${named.length > 0 ? 'Your comment will be offered' : 'Reply again'} once this is mended. ${config.paused}.`,
      ];

    const comment = { path, text, passage, earlier };
    const audiences = audiencesOf(path, mentioned, this.#gates());
    for (const { channel, agents } of audiences) {
      const draft = drafts.commentDraft(comment, config.person);
      this.#parts.room.raise(conversationIn(channel), draft, { agents: agents.map(({ id }) => id), why: 'mention' });
    }
    this.#ledger.addTyped(comment, at);
    this.#ledger.save();
    return mentioned
      .filter((agent) => !audiences.some(({ agents }) => agents.includes(agent)))
      .map(({ name }) => `${name} did not get your comment: no channel of yours with ${name} in it reads this note.`);
  }

  async #edited(path: string, reported: Change[]): Promise<void> {
    const parts = this.#parts;
    const owner = () => this.#gates().find((gate) => gate.isObject(path) && gate.channel.mode === 'auto');
    const gate = owner();
    if (!gate) return;
    const { config, channel } = gate;
    // Comments that call an agent go their own way, and resolving a thread is no edit.
    const isApart = (text: string) =>
      mentionsIn(text, config.agents).length > 0 || this.#ledger.wasTyped(path, text) || parseSigned(text)?.text === '';
    const strip = (text: string) => withoutComments(text, isApart);
    const changes = reported
      .map(({ before, after }) => ({ before: strip(before), after: strip(after) }))
      .filter(({ before, after }) => oneLine(before) !== oneLine(after));
    if (changes.length === 0) return;
    const refusal = pastBudget(parts.spending, config);
    if (refusal?.notice) parts.room.raise(conversationIn(channel), notice(refusal.notice, {}));
    if (refusal) return;

    const diff = drafts.describeChanges(changes);
    const agents = agentsOf(config, channel).filter(({ fault }) => !fault);
    const decision = await parts.decide(editQuestion(channel, agents, path, diff), this.#closed.signal);
    const agent = deservesTurn(decision, agents);
    // The room may have changed while the model thought.
    const now = owner()?.channel;
    if (!agent || !now || this.#closed.signal.aborted) return;
    const call = { agents: [agent.id], confidence: decision?.confidence };
    parts.room.raise(conversationIn(now), drafts.editDraft(path, diff, config.person), { ...call, why: 'event' });
  }

  #offer(comments: drafts.NoteComment[]): void {
    const parts = this.#parts;
    const { agents } = parts.config();
    const gates = this.#gates();
    const byChannel = new Map<Channel, Offer[]>(gates.map(({ channel }) => [channel, []]));
    for (const comment of comments) {
      for (const audience of audiencesOf(comment.path, mentionsIn(comment.text, agents), gates))
        byChannel.get(audience.channel)?.push({ ...comment, agents: audience.agents.map(({ id }) => id) });
    }
    for (const [channel, all] of byChannel) {
      if (all.length === 0) continue;
      const conversation = conversationIn(channel);
      const known = this.#raisedElsewhere(conversation);
      const fresh = all.filter((comment) => !known.has(drafts.commentKey(comment)));
      for (const comment of fresh.slice(0, OFFERS)) {
        parts.room.raise(conversation, drafts.offerDraft(comment, comment.agents));
        this.#offeredAt = [...this.#offeredAt, Date.now()].slice(-OFFERS);
      }
      if (fresh.length > OFFERS) parts.room.raise(conversation, drafts.overflowDraft(fresh.slice(OFFERS)));
    }
  }

  #raisedElsewhere({ chat }: Conversation): Set<unknown> {
    const { transcripts } = this.#parts;
    const recent = transcripts.latest(chat, { after: nextId(Date.now() - RECENT.MS), limit: RECENT.MESSAGES });
    return new Set(
      recent.filter(({ id, path }) => path !== transcripts.pathFor(chat, id)).map(({ meta }) => meta.comment),
    );
  }

  #gates(): Gate[] {
    return listeningGates(this.#parts.config(), (grant) => this.#parts.gateFor(grant));
  }
}

function withoutComments(text: string, isApart: (comment: string) => boolean): string {
  return findComments(text)
    .filter((comment) => isApart(comment.text))
    .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}
