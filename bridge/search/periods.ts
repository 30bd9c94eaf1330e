// The stretches of time that a query speaks of. Days are this machine's.
import { LIMITS } from '../../core/limits.ts';
import { parseIsoTime } from '../../core/time.ts';

/** From one instant up to, but without, another. */
export interface Period {
  from: number;
  to: number;
}

const HOUR = 3_600_000;
const AGES: Record<string, number> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
/** A date with no year stands for that date in each of so many years. */
const YEARS_BACK = 12;
/** Each is compared with every passage. */
const MOST_PERIODS = 3 * YEARS_BACK;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH = MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join('|');
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const IN_WORDS = new RegExp(
  String.raw`\b(?:${DAY}\.? (?:of )?)?(${MONTH}|sept)\b\.?(?: ${DAY}\b)?(?:,? ?(\d{4})\b)?`,
  'g',
);
const BEFORE_MONTH = /\b(?:in|of|during|last|this|since|early|late|mid)[ -]$/;
const IN_NUMBERS = /\b((?:19|20)\d\d)(?:[-/年] ?(\d\d?)(?:[-/月] ?(\d\d?))?)?(?!\d)/g;
const RELATIVE = /\b(?:today|yesterday|(?:this|last) (?:week|month|year))\b/g;
/** A quick test that spares most queries those above. */
const MAY_NAME_DATE = new RegExp(String.raw`\d|\b(?:${MONTH}|sept|today|yesterday|week|month|year)\b`, 'i');

const TIME_WORDS = new RegExp(
  String.raw`\b(?:ago|tonight|tomorrow|recently|(?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day|(?:day|week|month|year)s|(?:last|next|this) (?:night|week|weekend|month|year|spring|summer|autumn|fall|winter)|(?:19|20)\d\d|${MONTHS.filter((name) => name !== 'may').join('|')})\b`,
  'i',
);

export function mayNameDate(text: string): boolean {
  return MAY_NAME_DATE.test(text) || tellsTime(text);
}

export function isMonth(word: string): boolean {
  return MONTHS.includes(word);
}

export function asksWhen(text: string): boolean {
  return /^\W*(?:when|how long|(?:what|which) (?:year|month|day|date))\b/i.test(text);
}

/** Whether English text says when something was or will be. */
export function tellsTime(text: string): boolean {
  return TIME_WORDS.test(text);
}

/** The value of a date filter: a year, month, day, time or age, `today` or `yesterday`. */
export function parsePeriod(text: string, now: number): Period | undefined {
  const [, count, unit = ''] = /^(\d{1,5})([hdw])$/i.exec(text) ?? [];
  if (count) return { from: now - Number(count) * (AGES[unit.toLowerCase()] ?? 0), to: now };
  if (/^(?:today|yesterday)$/i.test(text)) return relativePeriod(text.toLowerCase(), now);
  const [, year, month, day] = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(text) ?? [];
  if (year) return calendarPeriod(year, month, day);
  const from = parseIsoTime(text);
  return Number.isNaN(from) ? undefined : { from, to: from + 60_000 };
}

/** The dates in ordinary text: `8 May 2026`, `in May`, `2026-05-08`, `2026年5月`, `last week`. */
export function periodsIn(text: string, now: number): Period[] {
  if (!MAY_NAME_DATE.test(text)) return [];
  const periods: (Period | undefined)[] = [];
  const years = Array.from({ length: YEARS_BACK }, (_, back) => new Date(now).getFullYear() - back);
  const lower = text.slice(0, LIMITS.QUERY_CHARACTERS).toLowerCase();
  let rest = lower;
  for (const { 0: whole, 1: before, 2: name = '', 3: after, 4: year, index } of lower.matchAll(IN_WORDS)) {
    const day = before ?? after;
    // `may`, `march` and `jan` are also other words.
    if (!day && !year && !BEFORE_MONTH.test(lower.slice(0, index))) continue;
    const month = MONTHS.findIndex((known) => known.startsWith(name)) + 1;
    for (const each of year ? [year] : years) periods.push(calendarPeriod(each, month, day));
    rest = rest.replace(whole, '');
  }
  for (const [, year = '', month, day] of rest.matchAll(IN_NUMBERS)) periods.push(calendarPeriod(year, month, day));
  for (const [words] of rest.matchAll(RELATIVE)) periods.push(relativePeriod(words, now));
  return periods.filter((period) => period !== undefined).slice(0, MOST_PERIODS);
}

/** Noon of the day in a name such as `2026-05-08 Standup`, or 0. */
export function dayInName(name: string): number {
  const [, year, month, day] = /(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)/.exec(name) ?? [];
  const period = year === undefined ? undefined : calendarPeriod(year, month, day);
  return period ? period.from + 12 * HOUR : 0;
}

type Count = string | number;

/** Undefined for a date that no calendar has. */
function calendarPeriod(year: Count, month?: Count, day?: Count): Period | undefined {
  const [y, m, d] = [Number(year), Number(month ?? 1) - 1, Number(day ?? 1)];
  const from = new Date(y, m, d);
  if (from.getFullYear() !== y || from.getMonth() !== m) return undefined;
  const to = day ? new Date(y, m, d + 1) : month ? new Date(y, m + 1) : new Date(y + 1, 0);
  return { from: from.getTime(), to: to.getTime() };
}

function relativePeriod(words: string, now: number): Period | undefined {
  const date = new Date(now);
  const back = /^(?:last|yesterday)/.test(words) ? 1 : 0;
  const [y, m, d] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const between = (from: Date, to: Date) => ({ from: from.getTime(), to: to.getTime() });
  if (words.endsWith('year')) return calendarPeriod(y - back);
  if (words.endsWith('month')) return between(new Date(y, m - back), new Date(y, m - back + 1));
  if (words.endsWith('day')) return between(new Date(y, m, d - back), new Date(y, m, d - back + 1));
  const monday = d - ((date.getDay() + 6) % 7) - 7 * back;
  return between(new Date(y, m, monday), new Date(y, m, monday + 7));
}
