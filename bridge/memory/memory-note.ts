// One OKF note: reading any that a person may have written, and writing an agent's.
import { defuse, restore } from '../../core/inert.ts';
import { localInstant } from '../../core/layout.ts';
import { baseName, withoutMd } from '../../core/paths.ts';
import * as property from '../../core/properties.ts';
import { head, oneLine } from '../../core/text.ts';
import { formatNote, parseNote, splitNote } from '../vault/frontmatter.ts';

const TITLE_LENGTH = 200;
const DESCRIPTION_LENGTH = 300;

export interface MemoryNote {
  title: string;
  description: string;
  tags: string[];
  body: string;
  /** Why its properties could not be read. The note still counts, with all of its text as the body. */
  fault?: string;
}

export interface NewMemory {
  title: string;
  body: string;
  description?: string;
  tags?: string[];
  type?: string;
  resource?: string;
}

export interface Provenance {
  /** OKF's `<producer>/<version>`. */
  producer: string;
  agent: string;
  time: number;
  /** The message that the memory came from; outside a turn, the channel. */
  source?: { link: string; uri: string };
}

const fields = property.properties({
  title: property.text.optional().catch(undefined),
  description: property.text.optional().catch(undefined),
  tags: property.tags.catch([]),
});

export function parseMemory(path: string, stored: string): MemoryNote {
  const text = stored.replace(/\r\n?/g, '\n');
  // Restored after parsing: a value may be valid without quotes only as it was defused.
  const note = parseNote(text);
  const body = restore(note.body);
  const { title = '', description = '', tags = [] } = fields.safeParse(note.properties).data ?? {};
  const heading = /^# +(\S.*)/.exec(body.trimStart())?.[1];
  return {
    title: oneLine(restore(title) || heading || withoutMd(baseName(path)), TITLE_LENGTH),
    description: oneLine(restore(description)) || openingOf(body),
    tags: tags.map(restore),
    body: (note.fault === undefined ? body : `${splitNote(text).yaml}\n${body}`).trim(),
    fault: note.fault,
  };
}

export function formatMemory(memory: NewMemory, { producer, agent, time, source }: Provenance): string {
  const line = (text: string) => defuse(oneLine(text));
  const tags = (memory.tags ?? [])
    .flatMap((tag) => tag.split(','))
    .map((tag) => oneLine(tag).replace(/^#/, '').replaceAll(' ', '-'));
  const timestamp = localInstant(time);
  const properties = {
    type: line(memory.type ?? '') || 'Memory',
    title: line(memory.title),
    description: line(memory.description ?? '') || line(openingOf(memory.body) || memory.title),
    resource: line(memory.resource ?? '') || source?.uri,
    tags: [...new Set(tags)].filter((tag) => tag !== '').map(line),
    timestamp,
    generated: { by: producer, at: timestamp },
    agent,
    source: source?.link,
  };
  return formatNote(properties, defuse(memory.body.replace(/\r\n?/g, '\n').trim()));
}

/** The first sentence of the first line that is no heading or fence. */
function openingOf(body: string): string {
  const line = /^(?!#+ |```|~~~|---)[\t >*-]*(\S.*)/m.exec(head(body, 10_000))?.[1] ?? '';
  return oneLine(/^.{20,}?(?:[.!?](?= |$)|[。！？])/.exec(line)?.[0] ?? line, DESCRIPTION_LENGTH);
}
