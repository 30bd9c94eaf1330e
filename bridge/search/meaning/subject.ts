import { termsOf } from '../engine/terms.ts';

/**
 * A query without the names of the channel's speakers, given as terms. People seldom say their own name, so a name
 * draws a vector to the messages that greet that person. Ranking lifts what they said instead.
 */
export function subjectOf(words: string, speakers: ReadonlySet<string>): string {
  const subject = words.replace(/@?([\p{L}\p{M}\p{N}]+)(?:['’]s\b)?/gu, (whole, word: string) => {
    const terms = termsOf(word);
    return terms.length > 0 && terms.every((term) => speakers.has(term)) ? '' : whole;
  });
  return /[\p{L}\p{N}]/u.test(subject) ? subject : words;
}
