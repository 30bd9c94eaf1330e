import { Worker } from 'node:worker_threads';
import { codeOf, messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Part } from './part.ts';

export interface Job {
  /** The vault's folder. */
  vault: string;
  path: string;
  /** The one page of a PDF that is needed. */
  page?: number;
}

export type Outcome = { parts: Part[] } | { failure: string };

/** What one file may cost. */
export interface Bounds {
  seconds: number;
  bytes: number;
}

/** A thread that has had no work for this long ends, and its memory is free again. */
const IDLE_MS = 30_000;
const WATCH_MS = 50;

/** The built bridge is one file, which bin.ts enters by the thread's name. */
const ENTRY = new URL(import.meta.url.endsWith('.ts') ? 'source-thread.ts' : import.meta.url, import.meta.url);

/** A worker thread that extracts one file at a time. A file that passes a bound ends it, and the next starts another. */
export class Lane {
  readonly #bounds: Bounds;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;
  #isClosed = false;
  /** How many tasks are running or waiting. */
  load = 0;

  constructor({ seconds = LIMITS.EXTRACTION_SECONDS, bytes = LIMITS.EXTRACTION_MEMORY_BYTES }: Partial<Bounds> = {}) {
    this.#bounds = { seconds, bytes };
  }

  /** Runs `task` after those before it. */
  inTurn<T>(task: () => Promise<T>): Promise<T> {
    this.load++;
    const result = this.#queue.then(task).finally(() => this.load--);
    this.#queue = result.catch(() => undefined).then(() => undefined);
    return result;
  }

  /** Call it inside `inTurn`. */
  async extract(job: Job): Promise<Part[]> {
    if (this.#isClosed) throw new Error(`${job.path} was not read, because the bridge is stopping.`);
    clearTimeout(this.#idleTimer);
    const worker = (this.#worker ??= this.#start());
    let outcome: Outcome;
    try {
      outcome = await this.#ask(worker, job);
    } catch (error) {
      await this.#stop();
      throw error;
    }
    this.#idleTimer = setTimeout(() => void this.#stop(), IDLE_MS).unref();
    if ('failure' in outcome) throw new Error(outcome.failure);
    return outcome.parts;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#stop();
  }

  #start(): Worker {
    const worker = new Worker(ENTRY, {
      workerData: { thread: 'documents' },
      env: {},
      execArgv: [],
      // What a library prints must not reach our standard output, which may be an MCP stream.
      stdout: true,
      stderr: true,
      // A backstop for when this thread is too busy to watch.
      resourceLimits: { maxOldGenerationSizeMb: (1.5 * this.#bounds.bytes) / 2 ** 20, maxYoungGenerationSizeMb: 96 },
    });
    const drop = () => void (this.#worker === worker && (this.#worker = undefined));
    return worker.on('error', drop).on('exit', drop);
  }

  async #stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idleTimer);
    await worker?.terminate();
  }

  #ask(worker: Worker, job: Job): Promise<Outcome> {
    const { seconds, bytes } = this.#bounds;
    const past = (name: keyof typeof LIMITS, amount: number) =>
      `Reading ${job.path} went past the limit ${name} (${amount.toLocaleString('en')}). Split the file, or save it again.`;
    const tooBig = past('EXTRACTION_MEMORY_BYTES', bytes);
    let release: (() => void) | undefined;
    return new Promise<Outcome>((resolve, reject) => {
      const fail = (message: string) => reject(new Error(message));
      const onError = (error: unknown) =>
        fail(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? tooBig : `${job.path} cannot be read: ${messageOf(error)}`);
      const onExit = () => fail(`${job.path} was not read, because the bridge is stopping.`);

      // A thread's own limit leaves out buffers, which is where a PDF's streams unpack. So the process is watched.
      const before = process.memoryUsage.rss();
      let watchedMs = 0;
      const watch = setInterval(() => {
        if (process.memoryUsage.rss() - before > bytes) fail(tooBig);
        // Ticks are counted, so that time in which the machine sleeps is not.
        if ((watchedMs += WATCH_MS) > seconds * 1000) fail(past('EXTRACTION_SECONDS', seconds));
      }, WATCH_MS);
      release = () => {
        clearInterval(watch);
        worker.off('message', resolve).off('error', onError).off('exit', onExit).unref();
      };
      worker.on('message', resolve).on('error', onError).on('exit', onExit).postMessage(job);
    }).finally(() => release?.());
  }
}
