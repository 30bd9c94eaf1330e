// An id is a millisecond in eight base-36 digits, a dash and four random digits. Ids sort by time as plain strings.

export const MESSAGE_ID = /^[0-9a-z]{8}-[0-9a-z]{4}$/;

const SUFFIXES = 36 ** 4;
const LATEST_TIME = 36 ** 8 - 1;

export function timeOfId(id: string): number {
  return parseInt(id.slice(0, 8), 36);
}

/** A new id for `time`. It exceeds `after`, even when that came from a clock that runs ahead. */
export function nextId(time: number, after = ''): string {
  // The lower half leaves room to count upwards within one millisecond.
  const fresh = formatId(time, Math.floor((Math.random() * SUFFIXES) / 2));
  if (fresh > after) return fresh;
  const suffix = parseInt(after.slice(9), 36) + 1 + Math.floor(Math.random() * 1000);
  return formatId(timeOfId(after) + Math.floor(suffix / SUFFIXES), suffix % SUFFIXES);
}

function formatId(time: number, suffix: number): string {
  const millisecond = Math.min(Math.max(Math.floor(time), 0), LATEST_TIME);
  return `${millisecond.toString(36).padStart(8, '0')}-${suffix.toString(36).padStart(4, '0')}`;
}
