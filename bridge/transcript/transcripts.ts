import { localInstant, transcriptPath } from '../../core/layout.ts';
import { nextId, timeOfId } from '../../core/message-id.ts';
import type { Message, Meta } from '../../core/message.ts';
import { collect, dayFiles, type DayFile, type Range, type StoredMessage } from '../../core/transcript-folder.ts';
import { formatMessage } from '../../core/transcript.ts';
import { isSameStamp, isSettled, stampOf, type Stamp, type Vault } from '../vault/vault.ts';
<<<<<<< Updated upstream
import { byId, type Entry } from './entries.ts';
=======
>>>>>>> Stashed changes
import { TranscriptFiles } from './transcript-files.ts';

export { withoutPath, type StoredMessage } from '../../core/transcript-folder.ts';

export interface Draft extends Pick<Message, 'kind' | 'text'> {
  /** The author's name, for people who read the note. */
  name: string;
  meta: Pick<Meta, 'by'> & Partial<Meta>;
}

<<<<<<< Updated upstream
/** A transcript file, with the times that its day can span in any zone. */
interface DayFile {
  path: string;
  writer: string;
  from: number;
  to: number;
}

export interface Range {
  /** Ids, neither included. */
  before?: string;
  after?: string;
  limit?: number;
  /** Only this device's files. */
  writer?: string;
  keep?: (message: Message, path: string) => boolean;
}

=======
>>>>>>> Stashed changes
/** Conversations, each named by the folder of its transcript files. Reading merges every device's files by id. */
export class Transcripts {
  readonly files: TranscriptFiles;
  readonly #vault: Vault;
  readonly #device: string;
  readonly #listings = new Map<string, { stamp: Stamp; files: DayFile[] }>();
  #lastId = '';

  /** `onWrite` hears of each file that was appended to. */
  constructor(vault: Vault, device: string, onWrite: (path: string) => void) {
    this.files = new TranscriptFiles(vault, onWrite);
    this.#vault = vault;
    this.#device = device;
  }

  /** An id above all that this process has given, and below all that it will. */
  tick(): string {
    return (this.#lastId = nextId(Date.now(), this.#lastId));
  }

  append(folder: string, { kind, text, name, meta: { by, ...rest } }: Draft): StoredMessage {
    const now = this.tick();
    const id = rest.re === undefined || now > rest.re ? now : nextId(Date.now(), rest.re);
    const message = { id, kind, text: text.toWellFormed(), meta: { by, at: localInstant(Date.now()), ...rest } };
    const path = this.pathFor(folder, id);
    this.files.append(path, formatMessage(message, name));
    return { ...message, path };
  }

  /** The file in which this device writes the message with this id. */
  pathFor(folder: string, id: string): string {
    return transcriptPath(folder, timeOfId(id), this.#device);
  }

  /** The last messages in the range, oldest first. */
  latest(folder: string, range: Range): StoredMessage[] {
    return this.#collect(folder, range, 'latest').reverse();
  }

  /** The first messages in the range, oldest first. */
  earliest(folder: string, range: Range): StoredMessage[] {
    return this.#collect(folder, range, 'earliest');
  }

  find(folder: string, id: string): StoredMessage | undefined {
    // Any string that sorts just above and just below the id.
    const range = { before: `${id}~`, after: id.slice(0, -1), keep: (message: Message) => message.id === id };
    return this.latest(folder, range)[0];
  }

  /** The conversation's files, oldest first. */
  list(folder: string): readonly DayFile[] {
    const stats = this.#vault.stat(folder);
    const known = this.#listings.get(folder);
    if (!stats) return [];
    if (known && isSameStamp(known.stamp, stats)) return known.files;
    const files = dayFiles(folder, this.#vault.list(folder));
    if (isSettled(stats)) this.#listings.set(folder, { stamp: stampOf(stats), files });
    return files;
  }

<<<<<<< Updated upstream
  #readFolder(folder: string): DayFile[] {
    return this.#vault
      .list(folder)
      .flatMap((entry) => {
        const { day = '', device: writer = '' } = parseTranscriptName(entry.name) ?? {};
        const midnight = Date.parse(day);
        if (!entry.isFile() || Number.isNaN(midnight)) return [];
        return [{ path: `${folder}/${entry.name}`, writer, from: midnight - 14 * HOUR, to: midnight + 36 * HOUR }];
      })
      .sort((a, b) => a.from - b.from || a.path.length - b.path.length);
  }

  /** Reads only the files whose days can matter. The result starts at the chosen end. */
  #collect(
    folder: string,
    { before = '~', after = '', limit = Infinity, writer, keep }: Range,
    end: 'latest' | 'earliest',
  ): StoredMessage[] {
    const direction = end === 'latest' ? -1 : 1;
    const [first, last] = [after === '' ? -Infinity : timeOfId(after), before === '~' ? Infinity : timeOfId(before)];
    const files = this.list(folder).filter(
      (file) => file.to >= first && file.from <= last && (writer ?? file.writer) === file.writer,
    );
    // The sort is stable: of a file and its conflicted copy, the original is read first and wins.
    files.sort((a, b) => direction * (a.from - b.from));

    let found: StoredMessage[] = [];
    const ids = new Set<string>();
    for (const { path, from, to } of files) {
      const edge = found[limit - 1];
      if (edge && (end === 'latest' ? to < timeOfId(edge.id) : from > timeOfId(edge.id))) break;
      const entries = this.files.entries(path);
      let index = end === 'latest' ? countBelow(entries, before) - 1 : countBelow(entries, `${after} `);
      for (let taken = 0; taken < limit; index += direction) {
        const entry = entries[index];
        if (!entry || entry.id >= before || entry.id <= after) break;
        const { message } = entry;
        if (!message || ids.has(message.id) || keep?.(message, path) === false) continue;
        ids.add(message.id);
        found.push({ ...message, path });
        taken++;
      }
      if (found.length >= limit) found = found.sort((a, b) => direction * byId(a, b)).slice(0, limit);
    }
    return found.sort((a, b) => direction * byId(a, b));
  }
}

function countBelow(entries: readonly Entry[], id: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle]?.id ?? id) < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
=======
  #collect(folder: string, range: Range, end: 'latest' | 'earliest'): StoredMessage[] {
    const reading = collect(this.list(folder), range, end);
    let step = reading.next();
    while (!step.done) step = reading.next(this.files.read(step.value));
    return step.value;
  }
}
>>>>>>> Stashed changes
