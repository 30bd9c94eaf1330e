import { fold } from '../../core/paths.ts';
import { isStopTerm, termsOf } from '../search/engine/terms.ts';

/** The share of their words that two notes must have in common. */
const ALIKE = 0.6;

interface Wording {
  title: string;
  body: string;
}

/** Whether two memories say nearly the same, or speak of the same thing under one title. */
export function isNearDuplicate(a: Wording, b: Wording): boolean {
  return (
    fold(a.title) === fold(b.title) ||
    overlap(a.body, b.body) >= ALIKE ||
    overlap(`${a.title} ${a.body}`, `${b.title} ${b.body}`) >= ALIKE
  );
}

/** Dice's coefficient over distinct meaningful words. */
function overlap(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  return (2 * [...first].filter((word) => second.has(word)).length) / (first.size + second.size || 1);
}

function wordsOf(text: string): Set<string> {
  return new Set(termsOf(text).filter((term) => !isStopTerm(term)));
}
