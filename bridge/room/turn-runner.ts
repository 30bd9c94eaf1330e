import { LIMITS } from '../../core/limits.ts';
import type { Message } from '../../core/message.ts';
import type { Config } from '../access/config.ts';
import { findConversation } from '../../core/room/conversations.ts';
import { agentsOf, peopleOf } from '../../core/room/members.ts';
import type { Journal, JournalEntry } from '../device/journal.ts';
import type { Spending } from '../device/spending.ts';
import type { Draft, StoredMessage, Transcripts } from '../transcript/transcripts.ts';
import { admit } from './allowance.ts';
import { notice, type Poster } from './poster.ts';
import { handOffOf } from './route.ts';
import type { TurnQueue, Work } from './turn-queue.ts';
import type { Turn } from './turn.ts';

export interface RunnerParts {
  config: () => Config;
  transcripts: Transcripts;
  journal: Journal;
  queue: TurnQueue;
  spending: Spending;
  /** Gives nothing when the agent had nothing to say. */
  runTurn(turn: Turn): Promise<Draft | undefined>;
  afterTurn(grant: { agent: string; channel: string }): void;
}

/** Queues the turns on a routed message, records how each ends, and passes on the work that a reply hands off. */
export class TurnRunner {
  /** Once set, nothing more is recorded, so that the next bridge runs what was cut off. */
  isClosing = false;

  readonly #parts: RunnerParts;
  readonly #poster: Poster;

  constructor(parts: RunnerParts, poster: Poster) {
    this.#parts = parts;
    this.#poster = poster;
  }

  start(entry: JournalEntry, agents: string[]): void {
    this.#parts.journal.record({ ...entry, turns: agents.map((agent) => [agent, { starts: 0 }]) });
    for (const agent of agents) this.enqueue(entry, agent);
  }

  enqueue(entry: JournalEntry, agent: string): void {
    const { id, channel, root } = entry;
    const work: Work = async (signal, onProgress) => {
      if (this.isClosing) return;
      try {
        await this.#run(entry, { agent, signal, onProgress });
        if (!this.isClosing) this.#parts.journal.recordTurn(id, agent, () => ({ ended: true }));
      } catch (error) {
        throw this.#poster.reportUnsaved(channel, id, agent, error);
      }
    };
    this.#parts.queue.add({ channel, re: id, agent }, work, { root });
  }

  /** Starts the turns that `reply`, an answer to the message of `entry`, calls for. It does so once. */
  handOff({ id, channel, root = id }: JournalEntry, reply: StoredMessage): void {
    const { journal, transcripts } = this.#parts;
    if (reply.kind !== 'agent' || journal.get(reply.id)) return;
    const config = this.#parts.config();
    const conversation = findConversation(config, channel);
    const agents = agentsOf(config, conversation.channel);
    const outsiders = config.agents.filter((agent) => !agents.includes(agent));
    const called = handOffOf(reply, { agents, outsiders, people: peopleOf(config, conversation.channel) });
    if (called.length === 0) return;
    const entry = { id: reply.id, channel, time: Date.now(), after: reply.id, root, unattended: true, why: 'handoff' };
    const mayGoOn = (reply.meta.depth ?? 0) < LIMITS.HAND_OFF_DEPTH;
    this.start(entry, mayGoOn ? called.map((agent) => agent.id) : []);
    if (mayGoOn) return;
    const text = `Agents have handed this on ${LIMITS.HAND_OFF_DEPTH} times (HAND_OFF_DEPTH), so it stops here. Mention one to go on.`;
    // A chain that has branched reaches its depth many times over.
    const isSaid = (other: Message) => other.kind === 'notice' && other.text === text;
    const since = { after: journal.get(root)?.after ?? root, limit: 1, keep: isSaid };
    if (transcripts.latest(conversation.chat, since).length === 0)
      this.#poster.append(channel, notice(text, { re: reply.id }));
  }

  async #run(entry: JournalEntry, turn: Pick<Turn, 'agent' | 'signal' | 'onProgress'>): Promise<void> {
    const { config, transcripts, journal, spending } = this.#parts;
    const { id, channel, why, confidence, unattended } = entry;
    const { agent } = turn;
    // While it waited, the person may have reworded or deleted it.
    const message = transcripts.find(findConversation(config(), channel).chat, id);
    if (!message) return;
    if (unattended) {
      const refusal = admit(spending, config(), agent, entry.root);
      if (refusal?.notice) this.#poster.append(channel, notice(refusal.notice, { re: id, agent, retry: true }));
      if (refusal) return;
    }

    journal.recordTurn(id, agent, ({ starts }) => ({ starts: starts + 1 }));
    const beforeChange = () => journal.recordTurn(id, agent, () => ({ changed: true }));
    const draft = await this.#parts.runTurn({ ...turn, channel, message, why, unattended, beforeChange });
    if (this.isClosing || !draft) return;
    const depth = message.kind === 'agent' ? (message.meta.depth ?? 0) + 1 : undefined;
    const meta = draft.kind === 'agent' ? { ...draft.meta, depth, why, confidence } : draft.meta;
    const reply = this.#poster.append(channel, { ...draft, meta });
    this.handOff(entry, reply);
    if (reply.kind === 'agent' && reply.meta.model) this.#parts.afterTurn({ agent, channel });
  }
}
