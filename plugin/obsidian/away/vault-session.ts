import type { Vault } from 'obsidian';
import { CHAT_FOLDER, parseTranscriptName, SETTINGS_NOTE } from '../../../core/layout.ts';
import { baseName, isWithin, parentOf } from '../../../core/paths.ts';
import type { Method, Params, Result, RoomEvent, Session } from '../../../core/protocol.ts';
import { conversationAt, threadAround } from '../../../core/room/conversations.ts';
import type { Roster } from '../../../core/room/roster.ts';
import { readRoster } from './read-roster.ts';
import { vaultHandlers, type VaultHandlers } from './vault-handlers.ts';
import { withNotes } from './vault-notes.ts';
import type { Writer } from './writer.ts';

/** A sync brings many files. Views are told once in this time. */
const TELL_MS = 100;

interface Parts {
  vault: Vault;
  writer: () => Promise<Writer> | Writer;
  /** What is said to a request that needs a bridge. */
  refusal: string;
  /** The room's notes may have changed, or come, or gone. */
  onChange: () => void;
  /** Ends its following of the vault. */
  signal: AbortSignal;
}

/** Stands in for a bridge: it reads and writes conversations in Obsidian's vault, and runs no agent. */
export class VaultSession implements Session {
  readonly #parts: Parts;
  readonly #handlers: VaultHandlers;
  readonly #listeners = new Set<(event: RoomEvent) => void>();
  readonly #changed = new Set<string>();
  #reading: Promise<Roster | undefined> | undefined;
  /** The last that was read. */
  #roster: Roster | undefined;
  #timer: number | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { vault, signal } = parts;
    this.#handlers = vaultHandlers({ vault, look: () => this.#look(), publish: (event) => this.#publish(event) });
    const note = ({ path }: { path: string }) => this.#note(path);
    const following = [
      vault.on('create', note),
      vault.on('modify', note),
      vault.on('delete', note),
      vault.on('rename', ({ path }, from) => [path, from].forEach((one) => this.#note(one))),
    ];
    signal.addEventListener('abort', () => {
      window.clearTimeout(this.#timer);
      for (const reference of following) vault.offref(reference);
    });
  }

  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const handler = this.#handlers[method];
    if (!handler) throw new Error(this.#parts.refusal);
    return handler(params);
  }

  subscribe(listener: (event: RoomEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async #look(): Promise<{ roster: Roster; writer: Writer }> {
    const roster = (this.#roster = await (this.#reading ??= withNotes(this.#parts.vault, readRoster)));
    if (!roster) throw new Error('This vault has no Vaultroom folder yet.');
    const writer = await this.#parts.writer();
    return { roster: { ...roster, person: writer.person }, writer };
  }

  #note(path: string): void {
    const root = this.#roster?.root;
    if (root !== undefined && !isWithin(path, root) && baseName(path) !== SETTINGS_NOTE) return;
    if (!parseTranscriptName(path) || baseName(parentOf(path)) !== CHAT_FOLDER) this.#reading = undefined;
    this.#changed.add(path);
    this.#timer ??= window.setTimeout(() => this.#tell(), TELL_MS);
  }

  #tell(): void {
    this.#timer = undefined;
    const paths = [...this.#changed];
    this.#changed.clear();
    const edited = (this.#roster?.channels ?? []).flatMap((channel) =>
      paths.flatMap((path) => (conversationAt(channel, path) ?? threadAround(channel, path))?.id ?? []),
    );
    for (const channel of new Set(edited)) this.#publish({ type: 'history', channel });
    this.#parts.onChange();
  }

  #publish(event: RoomEvent): void {
    this.#listeners.forEach((listener) => listener(event));
  }
}
