import { tidyPath } from '../../core/paths.ts';
import { plain } from './engine/terms.ts';
import { asksWhen, mayNameDate, parsePeriod, periodsIn, type Period } from './periods.ts';

export interface Filter {
  key: 'path' | 'tag' | 'from';
  /** Without case or accents. */
  value: string;
  isNegated: boolean;
}

export interface Query {
  /** What ranks the hits: all but the filters, the phrases' words included. */
  words: string;
  /** A hit holds each of these. */
  phrases: string[];
  /** A hit holds each of these letter for letter, in lower case. */
  literals?: string[];
  filters: Filter[];
  /** What the date filters leave. */
  within?: Period;
  /** The dates that the words name. They lift, and rule nothing out. */
  dates: Period[];
  asksWhen: boolean;
}

/** Keyboards and models write quotes in many ways. One that follows a letter or digit, as in `5"`, opens nothing. */
const QUOTED = '["“„«]([^"“”„«»]*)["”“»]';
const SYNTAX = new RegExp(
  String.raw`(?<!\S)(-?)(path|tag|from|after|before|on):(?:${QUOTED}|(\S+))|(?<![a-z\d])${QUOTED}`,
  'gi',
);

/** Text that was not written as a query, such as a chat message: nothing in it is syntax. */
export function plainQuery(words: string, now = Date.now()): Query {
  return { words, phrases: [], filters: [], dates: periodsIn(words, now), asksWhen: asksWhen(words) };
}

/**
 * The ways to read a query, each for when those before it find nothing. What looks like a filter may be text that a
 * note holds, such as `From:ada@example.com`. In a question, quotes may mark a title that its answer does not repeat.
 */
export function* readingsOf(text: string, now = Date.now()): Generator<Query> {
  const query = parseQuery(text, now, false);
  yield query;
  if (query.filters.some(({ isNegated }) => !isNegated) || query.within) yield parseQuery(text, now, true);
  if (query.phrases.length > 0 && /[?？]\s*$/.test(text)) yield { ...query, phrases: [] };
}

/** Throws for a date that cannot be read. Any other text is a query. */
function parseQuery(text: string, now: number, filtersAreText: boolean): Query {
  const phrases: string[] = [];
  const literals: string[] = [];
  const filters: Filter[] = [];
  let within: Period | undefined;
  const take = (whole: string, minus?: string, name?: string, quoted?: string, bare?: string, phrase?: string) => {
    if (phrase !== undefined || (filtersAreText && !minus)) {
      phrases.push(phrase ?? whole);
      if (phrase === undefined) literals.push(whole.toLowerCase());
      return ` ${phrase ?? whole} `;
    }
    const key = name?.toLowerCase();
    const value = (quoted ?? bare?.replace(/(?<![,;?.)])[,;?.)]+$/, '') ?? '').trim();
    if (key === 'path' || key === 'tag' || key === 'from') {
      const tidied = key === 'path' ? tidyPath(value) : value.replace(/^[#@]|\/$/g, '');
      const ending = key === 'path' && tidied !== '' && /[\\/]$/.test(value) ? '/' : '';
      filters.push({ key, value: plain(tidied) + ending, isNegated: minus === '-' });
      return '';
    }
    // As in `on:click`.
    if (!mayNameDate(value)) return whole;
    const period = minus ? undefined : parsePeriod(value, now);
    if (!period) {
      const fix = minus
        ? 'use after: or before: without the minus'
        : `write a date such as ${key}:2026-05-08 or ${key}:2026-05, or an age such as after:7d`;
      throw new Error(`${whole} is not a date filter; ${fix}. To search for that text, put it in quotes.`);
    }
    within = {
      from: Math.max(within?.from ?? -Infinity, key === 'before' ? -Infinity : period.from),
      to: Math.min(within?.to ?? Infinity, key === 'after' ? Infinity : key === 'before' ? period.from : period.to),
    };
    return '';
  };
  const words = text.replace(SYNTAX, take).trim();
  return { ...plainQuery(words, now), phrases, literals, filters, within };
}
