import { createHash } from 'node:crypto';
import * as z from 'zod';
import { timeOfId } from '../../../core/message-id.ts';
import { isSpeech, type Message } from '../../../core/message.ts';
import type { Gate } from '../../access/gate.ts';
import type { Device } from '../../device/device.ts';
import type { Transcripts } from '../../transcript/transcripts.ts';
import { isSameStamp, stampOf, type Vault } from '../../vault/vault.ts';

const FILE = 'transcript-hashes.json';

const knownSchema = z.array(
  z.tuple([z.string(), z.object({ size: z.number(), mtimeMs: z.number(), ctimeMs: z.number(), sum: z.number() })]),
);
type Known = z.infer<typeof knownSchema>[number][1];
type Listing = ReturnType<Transcripts['list']>;

const BYTES = 6;
const MODULUS = 2 ** (8 * BYTES);

/** Ids, both included. */
export interface Span {
  from: string;
  through: string;
}

/**
 * Hashes the messages that a summary covers, at every turn. The hash is the sum of the messages' own, so a file that
 * lies wholly within the span is read once, and after that costs one `stat`.
 */
export class Coverage {
  readonly #vault: Vault;
  readonly #device: Device;
  readonly #transcripts: Transcripts;
  readonly #ofMessages = new WeakMap<Message, number>();
  readonly #open = new WeakMap<Listing, { gate: Gate; files: Listing }>();
  #ofFiles: Map<string, Known> | undefined;

  constructor(parts: { vault: Vault; device: Device; transcripts: Transcripts }) {
    this.#vault = parts.vault;
    this.#device = parts.device;
    this.#transcripts = parts.transcripts;
  }

  hashOf(gate: Gate, chat: string, { from, through }: Span): string {
    const [first, last] = [timeOfId(from), timeOfId(through)];
    let total = 0;
    let hasNews = false;
    for (const file of this.#openFiles(gate, chat)) {
      if (file.to < first || file.from > last) continue;
      const stats = file.from > first && file.to < last ? this.#vault.stat(file.path) : undefined;
      const known = stats && this.#known().get(file.path);
      if (known && isSameStamp(known, stats)) {
        total = (total + known.sum) % MODULUS;
        continue;
      }
      const messages = this.#transcripts.files.read(file.path);
      const sum = this.#sumOf(stats ? messages : messages.filter(({ id }) => id >= from && id <= through));
      if (stats) this.#known().set(file.path, { ...stampOf(stats), sum });
      hasNews ||= stats !== undefined;
      total = (total + sum) % MODULUS;
    }
    if (hasNews) this.#device.write(FILE, JSON.stringify([...this.#known()]));
    return total.toString(16).padStart(2 * BYTES, '0');
  }

  #openFiles(gate: Gate, chat: string): Listing {
    const all = this.#transcripts.list(chat);
    const known = this.#open.get(all);
    if (known?.gate === gate) return known.files;
    const files = all.filter(({ path }) => gate.isChat(path));
    this.#open.set(all, { gate, files });
    return files;
  }

  #known(): Map<string, Known> {
    return (this.#ofFiles ??= new Map(this.#device.readDerived(FILE, knownSchema)));
  }

  #sumOf(messages: readonly Message[]): number {
    let sum = 0;
    for (const message of messages) {
      if (!isSpeech(message)) continue;
      const own =
        this.#ofMessages.get(message) ??
        createHash('sha256').update(`${message.id}\n${message.meta.by}\n${message.text}`).digest().readUIntBE(0, BYTES);
      this.#ofMessages.set(message, own);
      sum = (sum + own) % MODULUS;
    }
    return sum;
  }
}
