// What a bridge does about messages that it finds on disk, after a crash or because someone else wrote them there.
import type { Message } from '../../core/message.ts';
import type { TurnRecord } from '../device/journal.ts';

/** Nobody is waiting for an answer to an older message. It is history, until the person asks for one. */
export const FRESH_MS = 24 * 3_600_000;

/** Whether a message in this device's own file, of which the journal has no record, is this device's to answer. */
export function awaitsAnswer({ kind, meta }: Message, device: string, journalSince: number, now: number): boolean {
  const written = Date.parse(meta.at);
  // `at` is cut to the second.
  const isFresh = written + 1000 > journalSince && now - written < FRESH_MS;
  return kind === 'person' && meta.origin !== 'import' && (meta.device ?? device) === device && isFresh;
}

/** A turn cut off by a crash runs again once, unless it had changed something: then it is the person's call. */
export function recoveryOf(turn: TurnRecord, hasAnswer: boolean): 'end' | 'run' | 'ask' {
  if (hasAnswer) return 'end';
  return turn.changed || turn.starts > 1 ? 'ask' : 'run';
}

export function isAnswerBy({ kind, meta }: Message, agent: string): boolean {
  return (kind === 'notice' ? meta.agent : meta.by) === agent;
}
