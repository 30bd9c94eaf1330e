// What a word that finds nothing may have meant.
import { COUNT_MASK, ID_SHIFT, type Postings } from './postings.ts';
import { isStopTerm, termOf } from './terms.ts';
import type { View } from './view.ts';
import type { Vocabulary } from './vocabulary.ts';

const MOST_GUESSES = 10;
const SHORTEST_BEGINNING = 3;
/** A word may have one typo from this length on, and two from the next. In a shorter one, a typo makes another word. */
const ONE_TYPO = 4;
const TWO_TYPOS = 8;
const LONGEST_WORD = 30;

/** The index has stems. A word cut inside its ending, like `configurat`, gets its stem only when finished. */
const ENDINGS = 'ng on ion tion nt ent ty ity ly ce le al ve ive ss ess ed er es'.split(' ');
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзийклмнопрстуфхцчшщъыьэюя'];

interface Guess {
  list: Uint32Array;
  /** The commonest of the terms, if there are any. */
  likeliest?: string;
}

/**
 * The postings of the commonest words that start with `word` or are a typo away from it, as if they were one word.
 * Only what the view holds is counted, so denied text neither gives a guess nor crowds one out.
 */
export function guess(word: string, vocabulary: Vocabulary, postings: Postings, view: View): Guess {
  const term = termOf(word);
  // With another digit, it is another thing.
  if (word.length < SHORTEST_BEGINNING || word.length > LONGEST_WORD || /\d$/.test(word))
    return { list: new Uint32Array() };
  const typos = /\d/.test(word) || word.length < ONE_TYPO ? 0 : word.length < TWO_TYPOS ? 1 : 2;
  const [begun = [], oneOff = [], twoOff = []] = vocabulary.near(word, term, typos);
  const variants = [...ENDINGS.map((ending) => word + ending), ...(typos > 0 ? respellings(word) : [])];
  const stems = variants.map((variant) => vocabulary.find(termOf(variant))).filter((number) => number >= 0);
  const commonest = (numbers: number[]) =>
    [...new Set(numbers)]
      .map((number) => ({ list: postings.of(number), text: vocabulary.at(number) }))
      .map(({ list, text }) => ({
        list,
        text,
        holders: text === term || isStopTerm(text) || text.startsWith('#') ? 0 : view.countIn(list),
      }))
      .filter(({ holders }) => holders > 0)
      .sort((a, b) => b.holders - a.holders || (a.text < b.text ? -1 : 1))
      .slice(0, MOST_GUESSES);
  const likely = commonest([...begun, ...oneOff, ...stems]);
  const chosen = likely.length > 0 ? likely : commonest(twoOff);
  return { list: merged(chosen.map(({ list }) => list)), likeliest: chosen[0]?.text };
}

/** The terms of two words that `word` runs together, as in `roadtrip`; the most even split wins. Else none. */
export function halvesOf(word: string, vocabulary: Vocabulary, postings: Postings, view: View): string[] {
  if (word.length > LONGEST_WORD || /\d/.test(word)) return [];
  const isKnown = (term: string) => !isStopTerm(term) && view.countIn(postings.of(vocabulary.find(term))) > 0;
  const cuts = Array.from({ length: word.length - 2 * SHORTEST_BEGINNING + 1 }, (_, at) => at + SHORTEST_BEGINNING);
  const splits = cuts
    .sort((a, b) => Math.abs(word.length - 2 * a) - Math.abs(word.length - 2 * b))
    .map((cut) => [termOf(word.slice(0, cut)), termOf(word.slice(cut))]);
  return splits.find((halves) => halves.every(isKnown)) ?? [];
}

/** A typo in a word's ending keeps the stemmer from seeing it, so the last letters are put right before stemming. */
function respellings(word: string): string[] {
  const letters = [...(ALPHABETS.find((alphabet) => alphabet.includes(word.charAt(0))) ?? '')];
  const variants: string[] = [];
  for (let at = 0; letters.length > 0 && at <= word.length; at++) {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    variants.push(head + tail.slice(1), head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    if (tail.length > 6) continue;
    for (const letter of letters) variants.push(head + letter + tail, head + letter + tail.slice(1));
  }
  return variants;
}

function merged(lists: Uint32Array[]): Uint32Array {
  const all = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  lists.reduce((at, list) => (all.set(list, at), at + list.length), 0);
  let count = 0;
  // A passage's most prominent posting sorts last, and stays, with the highest count.
  for (const posting of all.sort()) {
    const last = all[count - 1] ?? 0;
    if (last >>> ID_SHIFT !== posting >>> ID_SHIFT) all[count++] = posting;
    else all[count - 1] = (posting & ~COUNT_MASK) | Math.max(posting & COUNT_MASK, last & COUNT_MASK);
  }
  return all.subarray(0, count);
}
