const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

/** Milliseconds of `30s`, `10 minutes` or `1h 30m`. NaN for anything else, a number with no unit too. */
export function parseDuration(text: string): number {
  const parts = text
    .toLowerCase()
    .replace(/\s/g, '')
    .replace(/([a-z])(?=\d)/g, '$1 ')
    .split(' ');
  const lengths = parts.map((part) => {
    const [, count, unit = ''] = /^(\d+(?:\.\d+)?)([a-z]+)$/.exec(part) ?? [];
    return Number(count) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? NaN);
  });
  return Math.round(lengths.reduce((sum, length) => sum + length));
}
