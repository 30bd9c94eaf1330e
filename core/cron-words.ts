// Common cron expressions in words. Whatever could be misread is left as it was written.
const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
]);
const MOST_LISTED = 4;
const LIST = new Intl.ListFormat('en-GB');

export function cronInWords(cron: string): string {
  const typed = cron.trim().toLowerCase();
  const fields = (NICKNAMES.get(typed) ?? typed).split(/\s+/);
  const [minute = '', hour = '', date = '', month = '', weekday = ''] = fields;
  const days = fields.length === 5 ? daysOf(date, month, weekday) : undefined;
  const pace = paceOf(minute, hour);
  const times = timesOf(minute, hour);
  if (days === undefined || (pace ?? times) === undefined) return `Cron ${cron}`;
  if (pace) return days ? `${pace} on ${days}` : pace;
  return `${days ? `On ${days}` : 'Every day'} at ${times}`;
}

function paceOf(minute: string, hour: string): string | undefined {
  const [minutes, hours] = [stepOf(minute, 60), stepOf(hour, 24)];
  if (minutes && hours === 1) return minutes === 1 ? 'Every minute' : `Every ${minutes} minutes`;
  if (!/^[0-5]?\d$/.test(minute)) return undefined;
  if (hours) return `Every ${hours === 1 ? 'hour' : `${hours} hours`}${Number(minute) ? ` at :${two(minute)}` : ''}`;
  const span = /^\d+-\d+$/.test(hour) ? valuesOf(hour, 0, 23)?.map((one) => `${two(one)}:${two(minute)}`) : undefined;
  return span && `Every hour from ${span[0]} to ${span.at(-1)}`;
}

function timesOf(minute: string, hour: string): string | undefined {
  const minutes = valuesOf(minute, 0, 59) ?? [];
  const times = valuesOf(hour, 0, 23)?.flatMap((one) => minutes.map((past) => `${two(one)}:${two(past)}`)) ?? [];
  return times.length > 0 && times.length <= MOST_LISTED ? LIST.format(times) : undefined;
}

/** Empty for every day. */
function daysOf(date: string, month: string, weekday: string): string | undefined {
  if (date === '*' && month === '*') return weekday === '*' ? '' : weekdaysOf(weekday);
  const dates = valuesOf(date, 1, 31);
  if (weekday !== '*' || !dates || dates.length > MOST_LISTED) return undefined;
  const listed = LIST.format(dates.map(String));
  if (month === '*') return `${dates.length > 1 ? 'days' : 'day'} ${listed} of each month`;
  const name = MONTHS[Number(month) - 1];
  return name && `${listed} ${name}`;
}

function weekdaysOf(field: string): string | undefined {
  const numbered = field.replace(/[a-z]{3}/g, (name) => {
    const day = DAYS.findIndex((one) => one.toLowerCase().startsWith(name));
    return day < 0 ? name : String(day);
  });
  const days = valuesOf(numbered, 0, 7)?.map((day) => day % 7);
  if (!days) return undefined;
  const week = [1, 2, 3, 4, 5, 6, 0].filter((day) => days.includes(day));
  if (week.length === 7) return '';
  if (week.join('') === '12345') return 'weekdays';
  return LIST.format(week.map((day) => `${DAYS[day]}s`));
}

/** A step that does not divide the whole starts again each hour or day, so it is no even pace. */
function stepOf(field: string, whole: number): number | undefined {
  const step = field === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(field)?.[1]);
  return whole % step === 0 ? step : undefined;
}

/** The numbers of a list of numbers and ranges, in order. */
function valuesOf(field: string, least: number, most: number): number[] | undefined {
  const values = new Set<number>();
  for (const part of field.split(',')) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(least <= from && from <= to && to <= most)) return undefined;
    for (let value = from; value <= to; value++) values.add(value);
  }
  return [...values].sort((a, b) => a - b);
}

function two(value: number | string): string {
  return String(value).padStart(2, '0');
}
