import type { Message } from '../../../core/message.ts';

/** The events that settled something, oldest first, by the id of the suggestion reviewed or the reply undone. */
export type Outcomes = ReadonlyMap<string, Message[]>;

export function isOutcome({ kind, meta }: Message): boolean {
  return kind === 'event' && (meta.origin === 'review' || meta.origin === 'undo');
}

export function outcomesOf(messages: readonly Message[]): Outcomes {
  const outcomes = new Map<string, Message[]>();
  for (const event of messages.filter(isOutcome)) {
    const { suggestions = [], undone } = event.meta;
    for (const id of [...suggestions, ...(undone ? [undone] : [])])
      outcomes.set(id, [...(outcomes.get(id) ?? []), event]);
  }
  return outcomes;
}

/** What became of a suggestion that is no longer pending. */
export function verdictOf(events: Message[], isReplyUndone: boolean): string {
  const has = (outcome: string) => events.some(({ meta }) => meta.outcome === outcome);
  const isWithdrawn = events.some(({ meta }) => meta.origin === 'undo');
  if (!has('accepted')) return has('rejected') ? 'Rejected' : isWithdrawn ? 'Withdrawn' : 'No longer pending';
  if (isReplyUndone) return 'Accepted, then undone';
  return has('rejected') || isWithdrawn ? 'Partly accepted' : 'Accepted';
}
