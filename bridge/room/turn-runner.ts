import { parseDuration } from '../../core/duration.ts';
import { TASK, type Message } from '../../core/message.ts';
import type { Agent } from '../../core/notes.ts';
import type { Config } from '../access/config.ts';
import { findConversation, isSubagents } from '../../core/room/conversations.ts';
import { agentsOf, peopleOf } from '../../core/room/members.ts';
import type { Journal, JournalEntry, TurnRecord } from '../device/journal.ts';
import type { Spending } from '../device/spending.ts';
import type { Draft, StoredMessage, Transcripts } from '../transcript/transcripts.ts';
import { admit, countTurn, pastBudget } from './allowance.ts';
import { carriedBy, depthOfTurn, isReturned } from './chain.ts';
import { notice, type Poster } from './poster.ts';
import { handOffOf } from './route.ts';
import type { TurnQueue, Work } from './turn-queue.ts';
import type { Turn } from './turn.ts';

/** What the runner tells and asks of those who follow subagents. */
interface Followers {
  awaitedAt(conversation: string, message: string): string[];
  turnEnded(conversation: string): void;
}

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
  readonly #followers: Followers;

  constructor(parts: RunnerParts, poster: Poster, followers: Followers) {
    this.#followers = followers;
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
        const end = await this.#run(entry, { agent, signal, onProgress });
        if (this.isClosing) return;
        this.#parts.journal.recordTurn(id, agent, () => ({ ...end, ended: true }));
        this.#followers.turnEnded(channel);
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
    const author = config.agents.find((agent) => agent.id === reply.meta.by);
    const mayGoOn = (reply.meta.depth ?? 0) < (author?.chainDepth ?? 0);
    this.start(entry, mayGoOn ? called.map((agent) => agent.id) : []);
    if (mayGoOn) return;
    const text = `Agents have handed this on ${reply.meta.depth ?? 0} times (chainDepth), so it stops here. Mention one to go on.`;
    // A chain that has branched reaches its depth many times over.
    const isSaid = (other: Message) => other.kind === 'notice' && other.text === text;
    const since = { after: journal.get(root)?.after ?? root, limit: 1, keep: isSaid };
    if (transcripts.latest(conversation.chat, since).length === 0)
      this.#poster.append(channel, notice(text, { re: reply.id, quiet: reply.meta.quiet }));
  }

  async #run(
    entry: JournalEntry,
    turn: Pick<Turn, 'agent' | 'signal' | 'onProgress'>,
  ): Promise<Pick<TurnRecord, 'failure' | 'stopped'> | undefined> {
    const { config, transcripts, journal } = this.#parts;
    const { id, channel, why, confidence, unattended } = entry;
    const { agent } = turn;
    const conversation = findConversation(config(), channel);
    // While it waited, the person may have reworded or deleted it.
    const message = transcripts.find(conversation.chat, id);
    if (!message) return { stopped: true };
    const { quiet } = message.meta;
    const report = (text: string) =>
      void this.#poster.append(channel, notice(text, { re: id, agent, retry: true, quiet }));
    const note = config().agents.find((one) => one.id === agent);
    const refusal = unattended && note && this.#refusal(entry, message, note);
    // A subagent's parent is told the cause each time.
    if (refusal)
      return isSubagents(conversation) || isReturned(message) || refusal.notice ? report(refusal.cause) : undefined;

    journal.recordTurn(id, agent, ({ starts }) => ({ starts: starts + 1 }));
    const isTimed = unattended && note && isSubagents(conversation);
    const timeUp = isTimed ? AbortSignal.timeout(parseDuration(note.firingLimit)) : undefined;
    let notBefore: number | undefined;
    const draft = await this.#parts.runTurn({
      ...{ ...turn, channel, message, why, unattended },
      signal: timeUp ? AbortSignal.any([turn.signal, timeUp]) : turn.signal,
      awaited: this.#followers.awaitedAt(channel, id),
      beforeChange: () => journal.recordTurn(id, agent, () => ({ changed: true })),
      onRefused: (time) => (notBefore = time),
    });
    if (this.isClosing || !draft) return undefined;
    const stopped = turn.signal.aborted || undefined;
    if (entry.firing && draft.meta.retry) {
      // The scheduler reports the failure. What the turn changed still needs a message, which is what Undo goes by.
      if (draft.meta.changes ?? draft.meta.suggestions) {
        const text = `${note?.name ?? agent} saved or suggested something, and did not finish the job.`;
        this.#poster.append(channel, notice(text, { ...draft.meta, retry: undefined, quiet }));
      }
      return stopped ? { stopped } : { failure: { cause: draft.text, notBefore } };
    }

    const spoken = { ...carriedBy(message), depth: depthOfTurn(message) || undefined, why, confidence };
    const meta = { ...draft.meta, ...(draft.kind === 'agent' ? spoken : { quiet }) };
    const reply = this.#poster.append(channel, { ...draft, meta });
    if (timeUp?.aborted && (meta.cut || meta.retry))
      report(`It was stopped at its time limit (firingLimit in ${note?.path}).`);
    this.handOff(entry, reply);
    if (reply.kind === 'agent' && reply.meta.model && !isSubagents(conversation))
      this.#parts.afterTurn({ agent, channel });
    return { stopped };
  }

  /** Firings and tasks were admitted before they were appended. An answer is paid for, so only the budget holds it back. */
  #refusal({ id, root }: JournalEntry, message: Message, agent: Agent) {
    const { config, journal, spending } = this.#parts;
    if (message.kind === 'schedule' || message.meta.origin === TASK) return undefined;
    const isCounted = journal.get(id)?.turns?.some(([name, { starts }]) => name === agent.id && starts > 0);
    if (!isCounted && !isReturned(message)) return admit(spending, config(), agent, root);
    const refusal = pastBudget(spending, config());
    if (!refusal && !isCounted) countTurn(spending, agent);
    return refusal;
  }
}
