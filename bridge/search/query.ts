import { fold, tidyPath } from '../../core/paths.ts';
import { asksWhen, parsePeriod, periodsIn, type Period } from './periods.ts';

export interface Filter {
  key: 'path' | 'tag' | 'from';
  /** Folded. */
  value: string;
  isNegated: boolean;
}

export interface Query {
  /** What ranks the hits: all but the filters, the phrases' words included. */
  words: string;
  /** A hit holds each of these. */
  phrases: string[];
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

/** Throws for a date that cannot be read. Any other text is a query. */
export function parseQuery(text: string, now = Date.now()): Query {
  const phrases: string[] = [];
  const filters: Filter[] = [];
  // In a question, quotes mark a title or a saying, which its answer need not repeat.
  const isQuestion = /[?？]\s*$/.test(text);
  let within: Period | undefined;
  const take = (whole: string, minus?: string, name?: string, quoted?: string, bare?: string, phrase?: string) => {
    if (phrase !== undefined) {
      if (!isQuestion) phrases.push(phrase);
      return ` ${phrase} `;
    }
    const key = name?.toLowerCase();
    const value = (quoted ?? bare?.replace(/[,;?]+$/, '') ?? '').trim();
    if (key === 'path' || key === 'tag' || key === 'from') {
      const tidied = key === 'path' ? tidyPath(value) : value.replace(/^[#@]|\/$/g, '');
      // The slash keeps `path:Work/` from matching `Workshop`.
      const ending = key === 'path' && tidied !== '' && /[\\/]$/.test(value) ? '/' : '';
      filters.push({ key, value: fold(tidied) + ending, isNegated: minus === '-' });
      return '';
    }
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
  return { ...plainQuery(words, now), phrases, filters, within };
}
