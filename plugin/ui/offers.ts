import type { Message } from '../../core/message.ts';

/** Asking the agents about the message `re` once more, or for the first time. */
export interface Offer {
  label: 'Answer now' | 'Retry';
  re: string;
}

/** What each message offers while no turn is at work on it, by the id of the message that shows the button. */
export function offersOf(messages: readonly Message[], hasModel: boolean): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  const answered = new Set<string>();
  const tried = new Set<string>();
  for (const { id, kind, meta } of messages.toReversed()) {
    if (kind === 'person' && !answered.has(id)) offers.set(id, { label: 'Answer now', re: id });
    if (meta.re === undefined) continue;
    const turn = `${meta.re} ${meta.agent ?? meta.by}`;
    // A notice about no one agent is settled by any later answer.
    const isSettled = kind === 'notice' && !meta.agent ? answered.has(meta.re) : tried.has(turn);
    if ((meta.retry || meta.cut === 'stopped') && !isSettled) offers.set(id, { label: 'Retry', re: meta.re });
    if (meta.origin === 'search' && hasModel && !isSettled) offers.set(id, { label: 'Answer now', re: meta.re });
    answered.add(meta.re);
    tried.add(turn);
  }
  return offers;
}
