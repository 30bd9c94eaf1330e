// Instants and wall clocks in a named time zone. A `wall` is what the clocks there show, counted as if it were UTC.

const DAY_MS = 86_400_000;
const formats = new Map<string, Intl.DateTimeFormat>();
const dayOffsets = new Map<string, Map<number, number>>();
let machine: string | undefined;

function formatOf(timeZone: string): Intl.DateTimeFormat {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  return format;
}

export function isZone(name: string): boolean {
  try {
    // Runtimes differ on bare offsets, and take abbreviations such as BST and IST for places that few would mean.
    return /^(UTC|GMT|[a-z]+\/.+)$/i.test(name) && Boolean(formatOf(name));
  } catch {
    return false;
  }
}

/** The agent's zone, else this machine's. */
export function zoneOf({ timeZone }: { timeZone?: string }): string {
  return timeZone ?? (machine ??= new Intl.DateTimeFormat().resolvedOptions().timeZone);
}

function offsetAt(time: number, zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(formatOf(zone).format(time)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** Intl is slow, so it is asked once a day, and for each time only on a day when the clocks change. */
export function wallOf(time: number, zone: string): number {
  const days = dayOffsets.get(zone) ?? new Map<number, number>();
  dayOffsets.set(zone, days);
  const [start, end] = [0, 1].map((later) => {
    const day = Math.floor(time / DAY_MS) + later;
    if (!days.has(day)) days.set(day, offsetAt(day * DAY_MS, zone));
    return days.get(day);
  });
  return time + (start !== undefined && start === end ? start : offsetAt(time, zone));
}

/** A time that the clocks show twice is the first. One that they skip is the moment at which they jump. */
export function instantOf(wall: number, zone: string): number {
  const guesses = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - (wallOf(near, zone) - near));
  const shown = guesses.find((guess) => wallOf(guess, zone) === wall);
  if (shown !== undefined) return shown;
  let time = Math.floor(Math.min(...guesses) / 60_000) * 60_000;
  while (wallOf(time, zone) < wall) time += 60_000;
  return time;
}

/** ISO 8601 to the second, with the zone's offset. */
export function formatInstant(time: number, zone: string): string {
  const wall = wallOf(time, zone);
  const offset = new Date(Math.abs(wall - time)).toISOString().slice(11, 16);
  return `${new Date(wall).toISOString().slice(0, 19)}${wall < time ? '-' : '+'}${offset}`;
}

/** The agent's day around `time`: its date as `YYYY-MM-DD`, its first instant, and the first instant of the next. */
export function agentDay(agent: { timeZone?: string }, time: number): { date: string; start: number; end: number } {
  const zone = zoneOf(agent);
  const midnight = Math.floor(wallOf(time, zone) / DAY_MS) * DAY_MS;
  const date = new Date(midnight).toISOString().slice(0, 10);
  return { date, start: instantOf(midnight, zone), end: instantOf(midnight + DAY_MS, zone) };
}
