import { LIMITS } from '../../core/limits.ts';
import { BoundedThread } from '../documents/bounded-thread.ts';
import type { Body } from './body.ts';

export interface Page {
  url: string;
  title?: string;
  author?: string;
  text: string;
  /** Whether menus and the like were left out. */
  isExtract?: boolean;
}

export type Job = Body & { whole: boolean };
export type Outcome = { page: Page } | { failure: string };

/** So that one slow page does not hold up the others. A lane has no thread until it is used. */
const LANES = 3;
const LIMIT_NAMES = { seconds: 'WEB_SECONDS', bytes: 'EXTRACTION_MEMORY_BYTES' } as const;

/** Turns downloads into text, off this thread. */
export class Reader {
  readonly #lanes: BoundedThread<Job, Outcome>[];

  constructor(seconds: number = LIMITS.WEB_SECONDS) {
    const bounds = { seconds, bytes: LIMITS.EXTRACTION_MEMORY_BYTES };
    this.#lanes = Array.from({ length: LANES }, () => new BoundedThread('web', import.meta.url, bounds));
  }

  read(job: Job, signal?: AbortSignal): Promise<Page> {
    const lane = this.#lanes.reduce((best, other) => (other.load < best.load ? other : best));
    const unread = `The page at ${new URL(job.url).host} cannot be read.`;
    const stopped = `${unread} The call was stopped.`;
    const stop = () => void lane.stop();
    return lane.inTurn(async () => {
      if (signal?.aborted) throw new Error(stopped);
      signal?.addEventListener('abort', stop);
      const outcome = await lane
        .ask(job, (cause, detail) => {
          if (cause === 'end') return stopped;
          return `${unread} ${cause === 'error' ? detail : `It went past the limit ${LIMIT_NAMES[cause]} (${detail}).`}`;
        })
        .finally(() => signal?.removeEventListener('abort', stop));
      if ('failure' in outcome) throw new Error(`${unread} ${outcome.failure}`);
      return outcome.page;
    });
  }
}
