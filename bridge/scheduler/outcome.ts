// What becomes of a firing after each try.
import type { Agent } from '../../core/notes.ts';
import { agentDay } from '../../core/zones.ts';
import type { Delivered } from './delivery.ts';
import type { Firing, JobRecord } from '../device/job-ledger.ts';

const MINUTE_MS = 60_000;
const RETRY_MINUTES = [1, 2, 4, 8, 16];

export type Ending = Omit<NonNullable<JobRecord['last']>, 'at'>;

/** The firing as it goes on, or how it ended. */
export function afterTry(firing: Firing, result: Delivered, agent: Agent, now: number): Firing | Ending {
  const open = { ...firing, unended: firing.unended - 1, wait: undefined };
  const wait = (until: number, cause: string) => ({ until, ms: until - now, cause });
  switch (result.end) {
    case 'cut':
      return open;
    case 'held':
      if (result.until === 'paused') return { ...open, wait: wait(now + MINUTE_MS, result.cause) };
      if (firing.at === undefined) return { outcome: 'skipped', detail: result.cause };
      return { ...open, wait: wait(agentDay(agent, now).end, result.cause) };
    case 'failed': {
      const minutes = RETRY_MINUTES[firing.failures];
      if (minutes === undefined || result.isFinal) return { outcome: 'given-up', detail: result.cause };
      const until = Math.max(now + minutes * MINUTE_MS, result.notBefore ?? 0);
      return { ...open, failures: firing.failures + 1, wait: wait(until, result.cause) };
    }
    default:
      return { outcome: result.end };
  }
}

/** A recurring job's times that came during the firing are dropped, so it neither overlaps itself nor catches up. */
export function ended(record: JobRecord, firing: Pick<Firing, 'at'>, ending: Ending, now: number): JobRecord {
  const { outcome } = ending;
  return {
    ...record,
    open: undefined,
    through: Math.max(record.through, now),
    done: firing.at ?? record.done,
    isFailing: outcome === 'given-up' || (record.isFailing && outcome !== 'answered' && outcome !== 'silent'),
    last: { ...ending, at: now },
  };
}
