import type { AgentProcess } from './agent-process.ts';

/** Each holds some hundreds of megabytes. */
const MOST_IDLE = 4;
/** A program that cannot close a session keeps them all in memory, so it is started anew after this many. */
const MOST_SESSIONS = 20;

/** The processes of one program. A turn has one to itself, and leaves it warm for the next with the same `key`. */
export class Pool {
  readonly #idleMs: number;
  readonly #all = new Set<AgentProcess>();
  /** The longest idle first. */
  readonly #idle = new Map<AgentProcess, { key: string; timer: NodeJS.Timeout; tidied: Promise<unknown> }>();
  #isClosed = false;

  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  async take(key: string, start: () => AgentProcess): Promise<AgentProcess> {
    for (const [warm, idle] of [...this.#idle].reverse()) {
      if (idle.key !== key || !this.#wake(warm)) continue;
      await idle.tidied;
      if (warm.isAlive) return warm;
    }
    if (this.#isClosed) throw new Error('The harness was closed. Retry.');
    const started = start();
    this.#all.add(started);
    started.ending.addEventListener('abort', () => void this.discard(started));
    return started;
  }

  /** `tidied` settles once the last turn's session is closed. */
  give(key: string, used: AgentProcess, tidied: Promise<unknown> = Promise.resolve()): void {
    if (this.#isClosed || !used.isAlive || used.sessions >= MOST_SESSIONS) return void this.discard(used);
    const timer = setTimeout(() => void this.discard(used), this.#idleMs).unref();
    this.#idle.set(used, { key, timer, tidied });
    const [oldest] = this.#idle.keys();
    if (oldest && this.#idle.size > MOST_IDLE) void this.discard(oldest);
  }

  async discard(used: AgentProcess): Promise<void> {
    this.#wake(used);
    await used.end();
    this.#all.delete(used);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((one) => this.discard(one)));
  }

  /** False when it was not idle. */
  #wake(one: AgentProcess): boolean {
    clearTimeout(this.#idle.get(one)?.timer);
    return this.#idle.delete(one);
  }
}
