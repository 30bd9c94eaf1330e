// When a job is due: `at`, `in` and `cron`, as people and models write them.
import { Cron } from 'croner';
import { parseDuration } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import { parseIsoTime } from '../../core/time.ts';
import { formatInstant, instantOf, wallOf } from '../../core/zones.ts';

const DAY_MS = 86_400_000;
const LONGEST_DELAY_MS = 36_500 * DAY_MS;
const KEPT_CALENDARS = 20_000;
const CLOCK = /^(\d\d?)(?::(\d\d)(?::(\d\d))?)? ?(am|pm)?$/i;

/** The instant that `at` names. A time of day is the first such after `from`. */
export function resolveAt(at: string, zone: string, from: number): number {
  const [, day, rest] = /^(\d{4}-\d\d-\d\d)[T ]+(.+)$/i.exec(at) ?? [];
  const clock = timeOfDay(rest ?? at);
  if (clock !== undefined && day === undefined) {
    const today = Math.floor(wallOf(from, zone) / DAY_MS) * DAY_MS + clock;
    const first = instantOf(today, zone);
    return first > from ? first : instantOf(today + DAY_MS, zone);
  }
  const hasOffset = /(Z|UTC|[+-]\d\d(:?\d\d)?)$/i.test(rest ?? '');
  const read = parseIsoTime(hasOffset ? at : clock === undefined ? `${at}Z` : `${day}T00:00Z`) + (clock ?? 0);
  if (Number.isNaN(read))
    throw new Error(`at: "${at}" is not a time; write one such as 18:00, or a date and time such as 2030-03-31 18:00`);
  return hasOffset ? read : instantOf(read, zone);
}

function timeOfDay(text: string): number | undefined {
  const [, hours, minutes, seconds = 0, half] = CLOCK.exec(text) ?? [];
  if (minutes === undefined && half === undefined) return undefined;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return ((hour * 60 + Number(minutes ?? 0)) * 60 + Number(seconds)) * 1000;
}

/** The first whole second that is at least `delay` after `from`. */
export function resolveIn(delay: string, from: number): number {
  const length = parseDuration(delay);
  if (!(length > 0 && length <= LONGEST_DELAY_MS))
    throw new Error(`in: "${delay}" is not a delay of up to 100 years; write one such as 30s, 10m, 2h or 3d`);
  return Math.ceil((from + length) / 1000) * 1000;
}

/** As Obsidian writes a date and time. Only in the hour that the clocks repeat does it need an offset. */
export function formatAt(time: number, zone: string): string {
  const instant = formatInstant(time, zone);
  return instantOf(wallOf(time, zone), zone) === time ? instant.slice(0, 19) : instant;
}

/** Many jobs share a pattern, and croner is slow in a named zone, so the last answer is kept with its question. */
const calendars = new Map<string, { cron: Cron; after: number; next: number }>();

function calendarOf(pattern: string, timezone: string) {
  const key = `${timezone} ${pattern}`;
  const known = calendars.get(key);
  if (known) return known;
  try {
    if (!/^(@\w+|([^\s:]+ ){4}[^\s:]+)$/.test(pattern))
      throw new Error('it needs five fields: minute, hour, day of the month, month and day of the week');
    const made = { cron: new Cron(pattern, { timezone }), after: 0, next: 0 };
    if (calendars.size >= KEPT_CALENDARS) calendars.clear();
    calendars.set(key, made);
    return made;
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, '');
    throw new Error(`cron: "${pattern}" is not valid (${cause}); 0 6 * * 1-5 is 06:00 on weekdays`, { cause: error });
  }
}

/** The first time of a pattern that is later than `after`. */
export function nextFiring(pattern: string, zone: string, after: number): number {
  const calendar = calendarOf(pattern, zone);
  if (calendar.after <= after && after < calendar.next) return calendar.next;
  const next = calendar.cron.nextRun(new Date(after))?.getTime();
  if (next === undefined) throw new Error(`cron: "${pattern}" names a day that never comes; correct it`);
  Object.assign(calendar, { after, next });
  return next;
}

/** The last time of a pattern up to `now`, given one that has come. */
export function latestFiring(pattern: string, zone: string, come: number, now: number): number {
  if (nextFiring(pattern, zone, come) > now) return come;
  const [latest] = calendarOf(pattern, zone).cron.previousRuns(1, new Date(Math.floor(now / 1000) * 1000 + 1000));
  return Math.max(come, latest?.getTime() ?? come);
}
