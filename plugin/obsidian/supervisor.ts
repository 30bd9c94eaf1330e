import { socketUrl, type Address } from '../../core/device-folder.ts';
import { messageOf } from '../../core/errors.ts';
import { DEFAULT_ROOT } from '../../core/layout.ts';
import { isNewer } from '../../core/service-file.ts';
import { pause, stayConnected, type Attach, type Connection, type Offline } from '../ui/connection.ts';
import type { Store } from '../ui/store.ts';
import type { Launcher } from './launch/launcher.ts';

/** The waits before each new start of a bridge that keeps dying. After the last, the person is asked. */
const RESTART_WAITS_MS = [250, 1000, 2000, 4000, 8000];
/** A bridge that lived this long was not failing to start. */
const STEADY_MS = 60_000;
const POLL_MS = 1500;

interface Parts {
  launcher: Pick<Launcher, 'findRunning' | 'serve' | 'createRoom' | 'updateService'>;
  connection: Store<Connection>;
  hasRoom: () => Promise<boolean>;
  version: string;
  attach: Attach;
  /** What else the view can offer for a failure. */
  remedies?: (error: unknown) => Partial<Offline>;
  /** Aborts when the plugin unloads. */
  signal: AbortSignal;
}

/** Keeps the plugin connected: to the bridge that is running, or else to one that it starts, and ends on unload. */
export class Supervisor {
  readonly #parts: Parts;
  /** Obsidian may take a while to see the files that `init` wrote. */
  #hasMadeRoom = false;
  #asked: AbortController | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async run(): Promise<void> {
    const { signal } = this.#parts;
    signal.addEventListener('abort', () => this.tryAgain());
    let deaths = 0;
    while (!signal.aborted) {
      try {
        await this.#ensureRoom();
        const startedAt = Date.now();
        await this.#connect();
        if (Date.now() - startedAt > STEADY_MS) deaths = 0;
        const wait = RESTART_WAITS_MS[deaths++];
        if (wait === undefined) throw new Error('It keeps stopping. “vaultroom doctor” may tell why.');
        this.#show({ state: 'connecting', title: 'The bridge stopped.', detail: 'Starting it again…' });
        await pause(wait, signal);
      } catch (error) {
        deaths = 0;
        await this.#fail(error);
      }
    }
  }

  /** Does what the view's button would, if it is showing one. */
  tryAgain(): void {
    this.#asked?.abort();
  }

  async #ensureRoom(): Promise<void> {
    const { launcher, hasRoom, signal } = this.#parts;
    if (this.#hasMadeRoom || (await hasRoom())) return;
    const isAsked = await this.#ask(
      {
        state: 'no-room',
        title: 'Welcome to Vaultroom',
        detail: `Your agents, their channels and their memory live in one folder of notes, ${DEFAULT_ROOT}. No other note is changed.`,
      },
      'Create the folder',
      hasRoom,
    );
    signal.throwIfAborted();
    if (!isAsked) return;
    this.#show({ state: 'connecting', title: 'Creating the folder…' });
    await launcher.createRoom(signal);
    this.#hasMadeRoom = true;
  }

  /** Resolves when the bridge has gone. Throws when none can be started. */
  async #connect(): Promise<void> {
    const { launcher, version, signal } = this.#parts;
    // If this fails the versions still differ, which the view then says.
    await launcher.updateService(version, signal).catch(() => undefined);
    if (await this.#attach()) return;
    this.#show({ state: 'connecting', title: 'Starting the bridge…' });
    const child = new AbortController();
    const end = () => child.abort();
    signal.throwIfAborted();
    signal.addEventListener('abort', end);
    try {
      const address = await launcher.serve(child.signal);
      const hasAnswered = await this.#stayWith(address);
      const mismatch = this.#mismatch(address);
      if (!hasAnswered && mismatch) throw new Error(`${mismatch} Until then the two cannot work together.`);
    } finally {
      signal.removeEventListener('abort', end);
      this.#hasMadeRoom = false;
      end();
    }
  }

  /** Resolves with false when no bridge answers, and with true when one did and has gone. */
  async #attach(): Promise<boolean> {
    const address = await this.#parts.launcher.findRunning();
    return address !== undefined && this.#stayWith(address);
  }

  #stayWith(address: Address): Promise<boolean> {
    const { connection, signal, attach } = this.#parts;
    return stayConnected(socketUrl(address), connection, { signal, warning: this.#mismatch(address), attach });
  }

  /** A bridge that the person started is theirs to stop. */
  #mismatch({ version: theirs, pid }: Address): string | undefined {
    const { version } = this.#parts;
    if (theirs === version) return undefined;
    const fix = isNewer(theirs, version) ? 'Update the plugin, or stop' : 'Stop';
    return `The running bridge is version ${theirs}, and this plugin is ${version}. ${fix} that bridge (process ${pid}), and the plugin starts its own.`;
  }

  /** Waits for the person, who may also start a bridge themselves. */
  async #fail(error: unknown): Promise<void> {
    const { hasRoom, remedies } = this.#parts;
    const hadRoom = await hasRoom();
    await this.#ask(
      { state: 'failed', title: 'The bridge is not running.', detail: messageOf(error), ...remedies?.(error) },
      'Try again',
      async () => (await hasRoom()) !== hadRoom || (await this.#attach()),
    );
    this.#show({ state: 'connecting', title: 'Connecting…' });
  }

  /** Shows a button. Resolves with true when it is chosen, or with false once `isOver` makes it needless. */
  async #ask(offline: Offline, label: string, isOver: () => Promise<boolean>): Promise<boolean> {
    const { signal: asked } = (this.#asked = new AbortController());
    this.#show({ ...offline, action: { label, run: () => this.tryAgain() } });
    while (!this.#parts.signal.aborted) {
      await pause(POLL_MS, asked);
      if (asked.aborted || (await isOver())) break;
    }
    return asked.aborted;
  }

  #show(offline: Offline): void {
    this.#parts.connection.set(offline);
  }
}
