import { LIMITS } from '../../core/limits.ts';
import { BoundedThread, type Bounds } from './bounded-thread.ts';
import type { Part } from './part.ts';

export interface Job {
  /** The vault's folder. */
  vault: string;
  path: string;
  /** The one page of a PDF that is needed. */
  page?: number;
}

export type Outcome = { parts: Part[] } | { failure: string };

const LIMIT_NAMES = { seconds: 'EXTRACTION_SECONDS', bytes: 'EXTRACTION_MEMORY_BYTES' } as const;

/** A thread that extracts one file at a time. */
export class Lane extends BoundedThread<Job, Outcome> {
  #isClosed = false;

  constructor({ seconds = LIMITS.EXTRACTION_SECONDS, bytes = LIMITS.EXTRACTION_MEMORY_BYTES }: Partial<Bounds> = {}) {
    super('documents', import.meta.url, { seconds, bytes });
  }

  /** Call it inside `inTurn`. */
  async extract(job: Job): Promise<Part[]> {
    const stopping = `${job.path} was not read, because the bridge is stopping.`;
    if (this.#isClosed) throw new Error(stopping);
    const outcome = await this.ask(job, (cause, detail) => {
      if (cause === 'end') return stopping;
      if (cause === 'error') return `${job.path} cannot be read: ${detail}`;
      return `Reading ${job.path} went past the limit ${LIMIT_NAMES[cause]} (${detail}). Split the file, or save it again.`;
    });
    if ('failure' in outcome) throw new Error(outcome.failure);
    return outcome.parts;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.stop();
  }
}
