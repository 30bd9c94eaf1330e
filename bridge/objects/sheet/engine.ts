import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Place } from './address.ts';
import type { Value } from './entry.ts';
import type { DecimalMark } from './number.ts';

export interface Job {
  entries: string[][];
  mark: DecimalMark;
  zone: string;
}

/** A formula's cell, or an empty one that a formula's array fills. */
export interface Computed extends Place {
  value: Value;
  /** As the engine spells it: the functions that it knows are in capitals. */
  formula?: string;
  array?: { width: number; height: number };
}

export type Reply = { cells: Computed[] } | { failure: string };

const IDLE_MS = 60_000;
const WATCH_MS = 25;

/** The built bridge is one file, which bin.ts enters by the thread's name. */
const ENTRY = new URL(import.meta.url.endsWith('.ts') ? 'source-thread.ts' : import.meta.url, import.meta.url);

/** Computes one sheet at a time, in a thread that starts on first use. A sheet that passes a bound ends the thread. */
export class Engine {
  readonly #bounds: { seconds: number; bytes: number };
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;
  /** Ends the job at hand. */
  #fail: ((error: Error) => void) | undefined;

  constructor({ seconds = Number(LIMITS.FORMULA_SECONDS), bytes = Number(LIMITS.FORMULA_MEMORY_BYTES) } = {}) {
    this.#bounds = { seconds, bytes };
  }

  compute(entries: string[][], mark: DecimalMark): Promise<Computed[]> {
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const result = this.#queue.then(() => this.#run({ entries, mark, zone }));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #run(job: Job): Promise<Computed[]> {
    clearTimeout(this.#idleTimer);
    const worker = (this.#worker ??= this.#start());
    const { seconds, bytes } = this.#bounds;
    const exceed = (name: keyof typeof LIMITS) =>
      this.#fail?.(new Error(`They went past the limit ${name}. Use smaller ranges.`));
    const before = process.memoryUsage.rss();
    let watchedMs = 0;
    // A thread's own limits leave out WebAssembly's memory, so the process is watched.
    const watch = setInterval(() => {
      if (process.memoryUsage.rss() - before > bytes) exceed('FORMULA_MEMORY_BYTES');
      if ((watchedMs += WATCH_MS) > seconds * 1000) exceed('FORMULA_SECONDS');
    }, WATCH_MS);
    try {
      const reply = await new Promise<Reply>((resolve, reject) => {
        this.#fail = reject;
        worker.once('message', resolve).postMessage(job);
      });
      if ('failure' in reply) throw new Error(reply.failure);
      this.#idleTimer = setTimeout(() => this.#stop(), IDLE_MS).unref();
      return reply.cells;
    } catch (error) {
      this.#stop();
      throw new Error(`The formulas were not computed. ${messageOf(error)}`, { cause: error });
    } finally {
      clearInterval(watch);
      worker.unref();
    }
  }

  #start(): Worker {
    const worker = new Worker(ENTRY, {
      workerData: { thread: 'formulas' },
      env: {},
      execArgv: [],
      stdout: true,
      stderr: true,
    });
    return worker.on('error', (error: Error) => {
      if (this.#worker !== worker) return;
      this.#fail?.(error);
      this.#stop();
    });
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
