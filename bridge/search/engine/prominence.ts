/** Where a word stands beside the body. A name loses a step for each further word, and stays above `topic`. */
export const PROMINENCE = { none: 0, aside: 1, context: 2, topic: 3, name: 7 };

/** By prominence: the mentions in an average body that it is worth. Like those, it counts for less as they add up. */
export const MENTIONS = Float64Array.of(0, 0.1, 0.7, 2, 3, 3, 3, 3);

/** By prominence: what is added outright, so that no repetition outranks the note of that name. One mention scores 1. */
export const BONUS = Float64Array.of(0, 0, 0, 0.1, 0.15, 0.2, 0.3, 0.6);

export function prominenceOf(field: string, words: number): number {
  if (field === 'names') return Math.max(PROMINENCE.name + 1 - words, PROMINENCE.topic + 1);
  return field === 'topic' || field === 'context' || field === 'aside' ? PROMINENCE[field] : PROMINENCE.none;
}
