const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** A time with no offset is this machine's. NaN for any other form, since 01/02/2026 has two meanings. */
export function parseIsoTime(text: string): number {
  const [, day, clock = '00:00', zone = ''] = ISO_TIME.exec(text) ?? [];
  // Date.parse would move 30 February on to March.
  if (day === undefined || new Date(day).toJSON()?.slice(0, 10) !== day) return NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : zone && 'Z';
  return Date.parse(`${day}T${clock.replace(',', '.')}${offset}`);
}
