import { PI } from '../../core/harnesses.ts';
import type { Device } from '../device/device.ts';
import { harnessSettings } from '../device/harness-settings.ts';
import type { Program } from './acp/recipe.ts';
import type { Harness } from './harness.ts';
import { programOf, whyOff } from './programs.ts';

type Closable = Harness & { close(): Promise<void> };

interface Parts {
  device: Device;
  pi(): Promise<Harness>;
  /** Starts no process yet. */
  open(program: Program): Promise<Closable>;
}

/** The harnesses of this device as its settings are now. Each loads on first use. */
export class Harnesses {
  readonly #parts: Parts;
  readonly #opened = new Map<string, { program: string; harness: Promise<Closable> }>();
  #closing: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isOn(id: string): boolean {
    return id === PI || this.#programs().some((program) => program.id === id);
  }

  /** Fails, saying what to do, when it is off. */
  async load(id: string): Promise<Harness> {
    if (id === PI) return this.#parts.pi();
    const programs = this.#programs();
    this.#keepOnly(programs);
    const program = programs.find((one) => one.id === id);
    if (!program) throw new Error(whyOff(id));
    if (this.#isClosed) throw new Error('The bridge is closing.');
    const opened = this.#opened.get(id) ?? { program: JSON.stringify(program), harness: this.#parts.open(program) };
    this.#opened.set(id, opened);
    return opened.harness;
  }

  /** Ends the processes of those that were turned off or changed. */
  async follow(): Promise<void> {
    this.#keepOnly(this.#programs());
    await this.#closing;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#keepOnly([]);
    await this.#closing;
  }

  #programs(): Program[] {
    return harnessSettings(this.#parts.device).on.map(programOf);
  }

  #keepOnly(programs: Program[]): void {
    const kept = programs.map((program) => JSON.stringify(program));
    for (const [id, { program, harness }] of this.#opened) {
      if (kept.includes(program)) continue;
      this.#opened.delete(id);
      const closed = harness
        .then((one) => one.close())
        .catch((error) => this.#parts.device.log(`closing ${id}`, error));
      this.#closing = Promise.all([this.#closing, closed]);
    }
  }
}
