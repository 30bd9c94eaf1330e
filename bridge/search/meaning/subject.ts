import { termsOf } from '../engine/terms.ts';

/** A word with a capital or an @, and its possessive. An agent called Editor must not take `editor` out of queries. */
const NAME = /(?<![\p{L}\p{M}\p{N}])([@\p{Lu}][\p{L}\p{M}\p{N}]+)(['’]s\b)?/gu;

/**
 * A query as it would be put to the speaker whom it names; `speakers` are the terms of their names. People seldom say
 * their own name, so a name draws a vector to the messages that greet them. Ranking lifts what they said instead.
 */
export function subjectOf(words: string, speakers: ReadonlySet<string>): string {
  const subject = words.replace(NAME, (whole, name: string, possessive?: string) => {
    const terms = termsOf(name);
    return terms.length > 0 && terms.every((term) => speakers.has(term)) ? (possessive ? 'your' : 'you') : whole;
  });
  return /^(your?|\P{L})*$/u.test(subject) ? words : subject;
}
