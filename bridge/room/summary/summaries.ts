import { isSpeech, type Message } from '../../../core/message.ts';
import { findConversation } from '../../../core/room/conversations.ts';
import type { Gate, Grant } from '../../access/gate.ts';
import type { Device } from '../../device/device.ts';
import type { Spending } from '../../device/spending.ts';
import type { SmallModel } from '../../models/small-model.ts';
import { latestWithin, sizeOf } from '../../tools/material.ts';
import type { Transcripts } from '../../transcript/transcripts.ts';
import type { Vault } from '../../vault/vault.ts';
import { hasSmallModel } from '../small-turns.ts';
import { Coverage } from './coverage.ts';
import { MESSAGE_LENGTH, rewriteSummary, withinLength } from './rewrite.ts';
import { formatSummary, parseSummary, summaryPath, type Summary } from './summary-note.ts';

/** So much chat past the summary calls for a new one. All sizes are characters, as a model is shown them. */
export const PILE = 6000;
/** One request's share, which a small local model can take. */
const BATCH = 12_000;
/** A longer backlog, such as an import, is left to search. */
const BACKLOG = 4 * BATCH;
const BACKLOG_MESSAGES = 600;
/** After a failure the model is left alone for this long. */
const REST_MS = 60_000;

interface Parts {
  vault: Vault;
  device: Device;
  transcripts: Transcripts;
  spending: Spending;
  gateFor(grant: Grant): Gate;
  ask: SmallModel;
}

/** Each conversation's running summary on this device. */
export class Summaries {
  readonly #parts: Parts;
  readonly #coverage: Coverage;
  /** By conversation. */
  readonly #running = new Map<string | undefined, Promise<void>>();
  readonly #failedAt = new Map<string, number>();
  readonly #parsed = new Map<string, { stored: string; summary?: Summary }>();
  readonly #closing = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#coverage = new Coverage(parts);
  }

  /** The summary, unless a message that it covers has since been changed, added or deleted. */
  current(gate: Gate, chat: string): Summary | undefined {
    const summary = this.#stored(chat);
    const holds = summary && summary.text !== '' && this.#coverage.hashOf(gate, chat, summary) === summary.hash;
    return holds ? { ...summary, text: withinLength(summary.text) } : undefined;
  }

  /** Rewrites the summary in the background, if that is due. */
  refresh(grant: Grant): void {
    if (this.#running.has(grant.channel)) return;
    const running = this.#refresh(grant)
      .catch((error) => this.#parts.device.log('summarising', error))
      .finally(() => this.#running.delete(grant.channel));
    this.#running.set(grant.channel, running);
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.idle();
  }

  #stored(chat: string): Summary | undefined {
    const path = summaryPath(chat, this.#parts.device.name);
    const stored = this.#parts.vault.stat(path) ? this.#parts.vault.readIfPossible(path) : '';
    if (this.#parsed.get(path)?.stored !== stored) this.#parsed.set(path, { stored, summary: parseSummary(stored) });
    return this.#parsed.get(path)?.summary;
  }

  async #refresh(grant: Grant): Promise<void> {
    const { vault, device, transcripts, spending, ask } = this.#parts;
    const gate = this.#parts.gateFor(grant);
    const { id, chat } = findConversation(gate.config, grant.channel);
    const isResting = Date.now() - (this.#failedAt.get(id) ?? 0) < REST_MS;
    if (!hasSmallModel(gate.config) || isResting || spending.isOverBudget()) return;

    const old = this.current(gate, chat);
    const keep = (message: Message, path: string) => isSpeech(message) && gate.isChat(path);
    const unreached = transcripts.latest(chat, { after: old?.through, limit: BACKLOG_MESSAGES, keep });
    const backlog = latestWithin(unreached, BACKLOG, MESSAGE_LENGTH);
    // One that no longer holds may still tell of a deleted message, so it is replaced however short the chat is.
    const isDue = backlog.reduce((size, message) => size + sizeOf(message), 0) >= PILE || (!old && this.#stored(chat));
    const from = old?.from ?? backlog[0]?.id;
    if (!isDue || from === undefined) return;

    // Hashed before the model is asked, so that an edit meanwhile shows as a mismatch.
    const steps = batchesOf(backlog).map((messages) => {
      const span = { from, through: messages.at(-1)?.id ?? from };
      return { messages, ...span, hash: this.#coverage.hashOf(gate, chat, span) };
    });
    let text = old?.text ?? '';
    let at = chat;
    for (const { messages, ...covered } of steps) {
      const before = this.#stored(at)?.text;
      const next = await rewriteSummary(ask, { old: text, messages, agents: gate.config.agents }, this.#closing.signal);
      if (next === undefined) return void this.#failedAt.set(id, Date.now());
      text = next;
      // Meanwhile the folder may have been renamed or deleted, or the person may have reworded the summary.
      at = findConversation(this.#parts.gateFor(grant).config, id).chat;
      if (!vault.stat(at) || this.#stored(at)?.text !== before) return;
      vault.replace(summaryPath(at, device.name), formatSummary({ ...covered, text }));
    }
  }
}

function batchesOf(messages: Message[]): Message[][] {
  const batches: Message[][] = [];
  for (let left = messages; left.length > 0; left = left.slice(0, -(batches[0]?.length ?? 1)))
    batches.unshift(latestWithin(left, BATCH, MESSAGE_LENGTH));
  return batches;
}
