import { Cron } from 'croner';

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WAIT = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?(?:d|h|m(?!s)|s)[a-z]*(?:,| and)? ?)+)/i;
const CLOCK =
  /(?:again|resets?) (?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,?(?: \d{4})?(?: at)? )?(\d\d?)(?::(\d\d))? ?([ap])m\b(?: \(([\w/+-]+)\))?/i;

/** When a usage limit ends, from a program's words: "reset after 2h5m", "resets 3pm (Europe/Lisbon)", "again at 3:45 PM". */
export function resetTime(words: string, now: number): number | undefined {
  const wait = WAIT.exec(words)?.[1];
  if (wait) {
    const parts = [...wait.toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?([dhms])/g)];
    return parts.reduce((time, [, amount, unit = '']) => time + Number(amount) * (UNIT_MS[unit] ?? 0), now);
  }
  const [, month, day = '*', hour, minute = '0', half, timezone] = CLOCK.exec(words) ?? [];
  if (!hour) return undefined;
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0);
  const pattern = `${Number(minute)} ${hours} ${day} ${month ? MONTHS.indexOf(month.toLowerCase()) + 1 : '*'} *`;
  try {
    // The seconds are left off, so a time in the present minute is not tomorrow's.
    const next = new Cron(pattern, { timezone }).nextRun(new Date(now - 60_000));
    return next ? next.getTime() + 60_000 : undefined;
  } catch {
    return undefined;
  }
}
