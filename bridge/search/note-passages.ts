import { baseName, isNote, withoutMd } from '../../core/paths.ts';
import { splitNote } from '../vault/frontmatter.ts';
import type { Passage } from './engine/passage.ts';
import { piecesOf, sectionsOf, type Range, type Section } from './sections.ts';

/** Every passage repeats the note's names, so their length is bounded. */
const CONTEXT_CHARACTERS = 300;

/**
 * A property that labels the note, with the lines that continue it. Only its words matter here, so the YAML is not
 * parsed: that would take longer than all the rest of indexing, and would fail on a note with one typing error.
 */
const LABEL = /^["']?(?:(title|alias(?:es)?)|tags?)["']?[\t ]*:(.*(?:\r?\n[\t -].*)*)/gim;
const INLINE_TAG = /(?<!\S)#[\p{L}_\u2060][\p{L}\p{M}\p{N}_/-]*/gu;

export interface Labels {
  names: string[];
  /** Tags, and other words that say what the whole note is about. */
  topic: string;
}

/** The passages of a note or a plain-text file. There is always one, so that an empty file is found by its name. */
export function* filePassages(path: string, bytes: Buffer): Generator<Passage> {
  const raw = bytes.toString('latin1');
  const start = bomLength(bytes);
  const labels = { names: [withoutMd(baseName(path))], topic: '' };
  if (!isNote(path)) return yield* passagesOf(bytes, raw, [{ start, end: raw.length, headings: [] }], labels);

  const { yaml, body } = splitNote(raw.slice(start));
  if (yaml !== undefined) {
    const yamlStart = raw.indexOf('\n') + 1;
    const range = { start: yamlStart, end: yamlStart + yaml.length };
    const properties = textOf(bytes, range);
    for (const [, name, value = ''] of properties.matchAll(LABEL)) {
      if (name === undefined) labels.topic += ` ${value}`;
      else labels.names.push(...value.split(name.toLowerCase() === 'title' ? '\n' : /[\n,]/));
    }
    const context = contextOf(labels);
    for (const piece of /[^\s]/.test(properties.replace(LABEL, '')) ? piecesOf(raw, range) : []) {
      yield passageAt(piece, undefined, textOf(bytes, piece).replace(LABEL, ''), '', '', context);
    }
  }
  yield* passagesOf(bytes, raw, sectionsOf(raw, raw.length - body.length), labels);
}

/** The passages of Markdown that has no frontmatter. There is always one. */
export function bodyPassages(bytes: Buffer, labels: Labels): Generator<Passage> {
  const raw = bytes.toString('latin1');
  return passagesOf(bytes, raw, sectionsOf(raw, 0), labels);
}

export function bomLength(bytes: Buffer): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

function* passagesOf(bytes: Buffer, raw: string, sections: Iterable<Section>, labels: Labels): Generator<Passage> {
  const noteContext = contextOf(labels);
  let names = labels.names.join('\n');
  let noteTopic = labels.topic;
  let isFirst = true;
  for (const section of sections) {
    const headings = section.headings.map((heading) => textOf(bytes, heading));
    const heading = headings.pop() ?? '';
    const context = `${noteContext} ${headings.join(' ')}`;
    for (const piece of piecesOf(raw, section)) {
      const body = textOf(bytes, piece);
      const tags = body.includes('#') ? (body.match(INLINE_TAG)?.join(' ') ?? '') : '';
      yield passageAt(piece, section.headings.at(-1), body, names, `${heading} ${tags} ${noteTopic}`, context);
      names = noteTopic = '';
      isFirst = false;
    }
  }
  if (isFirst) yield passageAt({ start: 0, end: 0 }, undefined, '', names, noteTopic, '');
}

function passageAt(
  { start, end }: Range,
  heading: Range | undefined,
  body: string,
  names: string,
  topic: string,
  context: string,
): Passage {
  const headingStart = heading?.start ?? 0;
  return { start, end, headingStart, headingEnd: heading?.end ?? 0, isMessage: false, body, names, topic, context };
}

function contextOf({ names }: Labels): string {
  const all = names.join(' ');
  return all.length <= CONTEXT_CHARACTERS ? all : all.slice(0, all.lastIndexOf(' ', CONTEXT_CHARACTERS) + 1);
}

function textOf(bytes: Buffer, { start, end }: Range): string {
  return bytes.toString('utf8', start, end);
}
