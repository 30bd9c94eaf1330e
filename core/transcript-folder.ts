// A conversation's folder: every device's files, read as one list of messages.
import { parseTranscriptName } from './layout.ts';
import { timeOfId } from './message-id.ts';
import type { Message } from './message.ts';
import type { FolderEntry } from './room/note-source.ts';
import { parseTranscript } from './transcript.ts';

const HOUR = 3_600_000;

export interface StoredMessage extends Message {
  /** The file that holds it. */
  path: string;
}

export function withoutPath({ id, kind, text, meta }: StoredMessage): Message {
  return { id, kind, text, meta };
}

/** A transcript file, with the times that its day can span in any zone. */
export interface DayFile {
  path: string;
  from: number;
  to: number;
}

export interface Range {
  /** Ids, neither included. */
  before?: string;
  after?: string;
  limit?: number;
  keep?: (message: Message, path: string) => boolean;
}

/** The transcript files among a folder's entries, oldest first. */
export function dayFiles(folder: string, entries: FolderEntry[]): DayFile[] {
  return entries
    .flatMap((entry) => {
      const midnight = Date.parse(parseTranscriptName(entry.name)?.day ?? '');
      if (!entry.isFile() || Number.isNaN(midnight)) return [];
      return [{ path: `${folder}/${entry.name}`, from: midnight - 14 * HOUR, to: midnight + 36 * HOUR }];
    })
    .sort((a, b) => a.from - b.from || a.path.length - b.path.length);
}

/** A file's whole messages, sorted by id. */
export function messagesIn(text: string): Message[] {
  return parseTranscript(text)
    .flatMap(({ message }) => message ?? [])
    .sort(byId);
}

/**
 * The messages in a range, from the chosen end. It yields the path of each file whose day can matter, and is given
 * that file's `messagesIn`, so that the caller may read it at once or wait for it.
 */
export function* collect(
  all: readonly DayFile[],
  { before = '~', after = '', limit = Infinity, keep }: Range,
  end: 'latest' | 'earliest',
): Generator<string, StoredMessage[], readonly Message[]> {
  const direction = end === 'latest' ? -1 : 1;
  const [first, last] = [after === '' ? -Infinity : timeOfId(after), before === '~' ? Infinity : timeOfId(before)];
  const files = all.filter(({ from, to }) => to >= first && from <= last);
  // The sort is stable: of a file and its conflicted copy, the original is read first and wins.
  files.sort((a, b) => direction * (a.from - b.from));

  let found: StoredMessage[] = [];
  const ids = new Set<string>();
  for (const { path, from, to } of files) {
    const edge = found[limit - 1];
    if (edge && (end === 'latest' ? to < timeOfId(edge.id) : from > timeOfId(edge.id))) break;
    const messages = yield path;
    let index = end === 'latest' ? countBelow(messages, before) - 1 : countBelow(messages, `${after} `);
    for (let taken = 0; taken < limit; index += direction) {
      const message = messages[index];
      if (!message || message.id >= before || message.id <= after) break;
      if (ids.has(message.id) || keep?.(message, path) === false) continue;
      ids.add(message.id);
      found.push({ ...message, path });
      taken++;
    }
    if (found.length >= limit) found = found.sort((a, b) => direction * byId(a, b)).slice(0, limit);
  }
  return found.sort((a, b) => direction * byId(a, b));
}

function byId(a: Message, b: Message): number {
  return a.id < b.id ? -1 : a.id > b.id ? 1 : 0;
}

function countBelow(messages: readonly Message[], id: string): number {
  let [low, high] = [0, messages.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((messages[middle]?.id ?? id) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
