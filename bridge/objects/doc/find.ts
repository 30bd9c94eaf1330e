// Finding the one place where a note has the text that an agent quotes.
import { isQuoteInSignature } from '../../../core/comments.ts';
import { oneLine } from '../../../core/text.ts';
import { endOfLine, lineNumber, splice, startOfLine, withLf, type Range } from './lines.ts';
import { nearMiss } from './near-miss.ts';

const PLACES_NAMED = 5;
const CONTEXT = 40;

type Spelling = (text: string) => string;

/** Differences that nobody can see, and so no agent can copy. The exact spelling is tried first. */
const SPELLINGS: Spelling[] = [(text) => text, (text) => text.normalize('NFC'), (text) => text.normalize('NFD')];
const NO_BREAK_SPACES = /[\u00a0\u202f]/g;

/** The one place that holds `wanted`, whatever its line ends. Throws when there is none, or more. */
export function findOnce(text: string, wanted: string, within?: Range): Range {
  const { start, spell } = locate(text, wanted, within);
  return { start, end: advance(text, start, spell(withLf(wanted)).length) };
}

/** Writes only what differs between `find` and `replace`, so that the context keeps its own bytes. */
export function replaceOnce(text: string, find: string, replace: string, within?: Range): string {
  const { start, spell } = locate(text, find, within);
  const [old, fresh] = [spell(withLf(find)), spell(withLf(replace))];
  const most = Math.min(old.length, fresh.length);
  let [before, after] = [0, 0];
  while (before < most && old[before] === fresh[before]) before++;
  while (before + after < most && old.at(-1 - after) === fresh.at(-1 - after)) after++;
  const range = { start: advance(text, start, before), end: advance(text, start, old.length - after) };
  return splice(text, range, fresh.slice(before, fresh.length - after));
}

function locate(text: string, wanted: string, within = { start: 0, end: text.length }) {
  const part = text.slice(within.start, within.end);
  const sought = withLf(wanted).toWellFormed();
  for (const see of [(seen: string) => seen, (seen: string) => seen.replace(NO_BREAK_SPACES, ' ')]) {
    for (const spell of SPELLINGS) {
      const starts = occurrences(see(part), see(spell(sought))).map((start) => within.start + start);
      const [start, ...others] = starts.length > 1 ? withoutEchoes(text, starts) : starts;
      if (start === undefined) continue;
      if (others.length > 0) throw ambiguity(text, [start, ...others], sought.length);
      return { start, spell };
    }
  }
  throw new Error(`the text is not in the note. ${nearMiss(text, sought)}`);
}

/** An agent's comment repeats the words that it is about. */
function withoutEchoes(text: string, starts: number[]): number[] {
  const own = starts.filter((start) => !isQuoteInSignature(text, start));
  return own.length > 0 ? own : starts;
}

/** The first few places of `sought`, which has LFs. Only the stretch around its longest line has its line ends evened. */
function occurrences(text: string, sought: string): number[] {
  if (!sought.includes('\n')) return indexesOf(text, sought);
  const longest = sought.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
  const first = text.indexOf(longest);
  if (first < 0) return [];
  const last = text.includes(longest, first + 1) ? text.length : first;
  const from = Math.max(0, first - 2 * sought.length - 2);
  const stretch = withLf(text.slice(from, last + 2 * sought.length + 2));
  return indexesOf(stretch, sought).map((index) => advance(text, from, index));
}

function indexesOf(text: string, sought: string): number[] {
  const found = [];
  for (let at = text.indexOf(sought); at >= 0 && found.length < 50; at = text.indexOf(sought, at + 1)) found.push(at);
  return found;
}

/** The offset `count` characters after `from`, where a CRLF counts as one. */
function advance(text: string, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0; left--) at += text[at] === '\r' && text[at + 1] === '\n' ? 2 : 1;
  return at;
}

function ambiguity(text: string, starts: number[], length: number): Error {
  const places = starts.slice(0, PLACES_NAMED).map((start) => {
    const from = Math.max(startOfLine(text, start), start - CONTEXT);
    const to = Math.min(endOfLine(text, start), start + Math.min(length, CONTEXT) + CONTEXT);
    return `line ${lineNumber(text, start)} (${oneLine(text.slice(from, to).toWellFormed())})`;
  });
  const more = starts.length > PLACES_NAMED ? ', and more' : '';
  return new Error(`the text occurs more than once: ${places.join(', ')}${more}. Quote more of what is around it.`);
}
