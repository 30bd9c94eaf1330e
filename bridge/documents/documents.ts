import * as z from 'zod';
import { checkLimit } from '../../core/limits.ts';
import { DerivedFiles } from '../device/derived-files.ts';
import type { Device } from '../device/device.ts';
import { isSameStamp, stampOf, type Stamp, type Vault } from '../vault/vault.ts';
import type { Bounds } from './bounded-thread.ts';
import { Lane } from './lane.ts';
import { kindOf, lengthOf, type Part } from './part.ts';

export type { Part };

/** Raise it when an extractor gives other text for the same file. */
const EXTRACTS_VERSION = 1;
/** How much text stays in memory. The latest extract always does. */
const RECENT_CHARACTERS = 8_000_000;
/** So that one turn's slow file does not hold up another's. A lane has no thread until it is used. */
const URGENT_LANES = 3;

const storedSchema = z.object({
  version: z.literal(EXTRACTS_VERSION),
  stamp: z.object({ size: z.number(), mtimeMs: z.number(), ctimeMs: z.number() }),
  parts: z.array(
    z.object({
      text: z.string(),
      page: z.number().optional(),
      sheet: z.string().optional(),
      heading: z.string().optional(),
    }),
  ),
});

/** A PDF, .xlsx, .docx or .canvas file, by its name. */
export function isDocument(path: string): boolean {
  return kindOf(path) !== undefined;
}

/** The text of the vault's documents. It checks no access. Extracts are kept in the device folder, by file stamp. */
export class Documents {
  readonly #vault: Vault;
  readonly #device: Device;
  readonly #files: DerivedFiles;
  readonly #background: Lane;
  readonly #urgent: Lane[];
  /** The least recently used comes first. */
  readonly #recent = new Map<string, { stamp: Stamp; parts: Part[]; length: number }>();
  #recentLength = 0;
  readonly #running = new Map<string, { stamp: Stamp; parts: Promise<Part[]> }>();

  constructor({ vault, device, bounds }: { vault: Vault; device: Device; bounds?: Partial<Bounds> }) {
    this.#vault = vault;
    this.#device = device;
    this.#files = new DerivedFiles(device.path('extracts'));
    this.#background = new Lane(bounds);
    this.#urgent = Array.from({ length: URGENT_LANES }, () => new Lane(bounds));
  }

  /**
   * Rejects with one line that names the file, the cause and the fix. Files are read one at a time, off this thread.
   * An `urgent` one, which somebody is waiting for, does not queue behind the others.
   */
  async extract(path: string, { urgent = false } = {}): Promise<Part[]> {
    const known = (stamp: Stamp) => {
      const running = this.#running.get(path);
      return running && isSameStamp(running.stamp, stamp) ? running.parts : this.#recall(path, stamp);
    };
    const lane = urgent ? this.#freestLane() : this.#background;
    return (
      known(this.#stampOf(path)) ??
      lane.inTurn(async () => {
        const stamp = this.#stampOf(path);
        return known(stamp) ?? this.#run(lane, path, stamp);
      })
    );
  }

  /** An urgent `extract` that does not wait for all of a long PDF: its pages other than `page` may be left empty. */
  async extractPage(path: string, page: number): Promise<Part[]> {
    if (kindOf(path) !== 'pdf') return this.extract(path, { urgent: true });
    const lane = this.#freestLane();
    const job = { vault: this.#vault.folder, path, page };
    return this.#recall(path, this.#stampOf(path)) ?? lane.inTurn(() => lane.extract(job));
  }

  /** The parts of the file as it is now, if they were extracted before, by any process. */
  cached(path: string): Part[] | undefined {
    const stats = this.#vault.stat(path);
    return stats && this.#recall(path, stampOf(stats));
  }

  /** Drops what is kept of a file. */
  forget(path: string): void {
    this.#running.delete(path);
    this.#release(path);
    this.#files.remove(path);
  }

  /** Extractions under way are rejected. */
  async close(): Promise<void> {
    await Promise.all([this.#background, ...this.#urgent].map((lane) => lane.close()));
  }

  #freestLane(): Lane {
    return this.#urgent.reduce((best, lane) => (lane.load < best.load ? lane : best));
  }

  #stampOf(path: string): Stamp {
    const stats = this.#vault.stat(path);
    if (!stats?.isFile()) throw new Error(`${path} is not a file.`);
    checkLimit(kindOf(path) === 'canvas' ? 'TEXT_FILE_BYTES' : 'DOCUMENT_BYTES', stats.size, path, 'Split the file.');
    return stampOf(stats);
  }

  async #run(lane: Lane, path: string, stamp: Stamp): Promise<Part[]> {
    const running = { stamp, parts: lane.extract({ vault: this.#vault.folder, path }) };
    this.#running.set(path, running);
    try {
      const parts = await running.parts;
      if (this.#running.get(path) === running) this.#store(path, stamp, parts);
      return parts;
    } finally {
      if (this.#running.get(path) === running) this.#running.delete(path);
    }
  }

  #store(path: string, stamp: Stamp, parts: Part[]): void {
    this.#hold(path, stamp, parts);
    try {
      this.#files.write(path, { version: EXTRACTS_VERSION, stamp, parts });
    } catch (error) {
      this.#device.log(`keeping the text of ${path}`, error);
    }
  }

  #recall(path: string, stamp: Stamp): Part[] | undefined {
    const recent = this.#recent.get(path);
    const known = isSameStamp(recent?.stamp, stamp) ? recent : storedSchema.safeParse(this.#files.read(path)).data;
    if (!known || !isSameStamp(known.stamp, stamp)) return undefined;
    this.#hold(path, stamp, known.parts);
    return known.parts;
  }

  #hold(path: string, stamp: Stamp, parts: Part[]): void {
    this.#release(path);
    const length = lengthOf(parts);
    for (const oldest of this.#recent.keys()) {
      if (this.#recentLength + length <= RECENT_CHARACTERS) break;
      this.#release(oldest);
    }
    this.#recent.set(path, { stamp, parts, length });
    this.#recentLength += length;
  }

  #release(path: string): void {
    this.#recentLength -= this.#recent.get(path)?.length ?? 0;
    this.#recent.delete(path);
  }
}
