import { baseName, isNote, withoutMd } from '../../core/paths.ts';
import { splitNote } from '../vault/frontmatter.ts';
import { Asides } from './asides.ts';
import type { Fields, Passage } from './engine/passage.ts';
import { piecesOf, sectionsOf, type Range } from './sections.ts';

/** Every passage repeats the note's names, so their length is bounded. */
const CONTEXT_CHARACTERS = 300;

/**
 * A property that labels the note, with the lines that continue it. Only its words matter here, so the YAML is not
 * parsed: that would take longer than all the rest of indexing, and would fail on a note with one typing error.
 */
const LABEL = /^["']?(?:(title|alias(?:es)?)|tags?)["']?[\t ]*:(.*(?:\r?\n[\t -].*)*)/gim;
const INLINE_TAG = /(?<!\S)#[\p{L}_\u2060][\p{L}\p{M}\p{N}_/-]*/gu;

interface Labels {
  names: string[];
  /** Tags, and other words that say what the whole note is about. */
  topic: string;
}

/** The passages of a note or a plain-text file. There is always one, so that an empty file is found by its name. */
export function* filePassages(path: string, bytes: Buffer): Generator<Passage> {
  const raw = bytes.toString('latin1');
  const start = bomLength(bytes);
  const labels = { names: [withoutMd(baseName(path))], topic: '' };
  if (!isNote(path)) {
    yield* labelled(plainPassages(raw, start), labels);
    return;
  }

  const { yaml, body } = splitNote(raw.slice(start));
  if (yaml !== undefined) {
    const properties = decode(yaml);
    for (const [, name, value = ''] of properties.matchAll(LABEL)) {
      if (name === undefined) labels.topic += ` ${value}`;
      else labels.names = labels.names.concat(value.split(name.toLowerCase() === 'title' ? '\n' : /[\n,]/));
    }
    const yamlStart = raw.indexOf('\n') + 1;
    const hasOthers = properties.replace(LABEL, '').trim() !== '';
    for (const piece of hasOthers ? piecesOf(raw, { start: yamlStart, end: yamlStart + yaml.length }) : []) {
      const others = decode(raw.slice(piece.start, piece.end)).replace(LABEL, '');
      yield passageAt(piece, undefined, { body: others, context: contextOf(labels) });
    }
  }
  yield* labelled(markdownPassages(raw, raw.length - body.length), labels);
}

/** The passages of Markdown that has no frontmatter. There is always one. */
export function bodyPassages(bytes: Buffer, labels: Labels): Generator<Passage> {
  return labelled(markdownPassages(bytes.toString('latin1'), 0), labels);
}

export function bomLength(bytes: Buffer): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

function* plainPassages(raw: string, start: number): Generator<Passage> {
  for (const piece of piecesOf(raw, { start, end: raw.length })) {
    yield passageAt(piece, undefined, { body: decode(raw.slice(piece.start, piece.end)) });
  }
}

function* markdownPassages(raw: string, from: number): Generator<Passage> {
  for (const section of sectionsOf(raw, from)) {
    const headings = section.headings.map(({ start, end }) => decode(raw.slice(start, end)));
    const heading = headings.pop() ?? '';
    const asides = new Asides(raw, section);
    for (const piece of piecesOf(raw, section)) {
      const { shown, aside } = asides.split(piece);
      const body = decode(shown);
      const tags = (body.includes('#') && body.match(INLINE_TAG)) || [];
      const fields = { body, topic: [heading, ...tags].join(' '), context: headings.join(' '), aside: decode(aside) };
      yield passageAt(piece, section.headings.at(-1), fields);
    }
  }
}

/** Gives the labels to the opening passage, which is the first with words to read, and the names to all as context. */
function* labelled(passages: Iterable<Passage>, labels: Labels): Generator<Passage> {
  const context = contextOf(labels);
  const open = (passage: Passage) =>
    Object.assign(passage, { names: labels.names.join('\n'), topic: `${passage.topic} ${labels.topic}` });
  let waiting: Passage[] | undefined = [];
  for (const passage of passages) {
    passage.context = `${passage.context} ${context}`;
    if (!waiting) yield passage;
    else if (!hasWords(passage.body)) waiting.push(passage);
    else {
      yield* waiting;
      waiting = undefined;
      yield open(passage);
    }
  }
  if (!waiting) return;
  const [first = passageAt({ start: 0, end: 0 }, undefined, { body: '' }), ...others] = waiting;
  yield open(first);
  yield* others;
}

/** An image's description does not count, so that a banner does not stand for its note. */
function hasWords(body: string): boolean {
  return /[\p{L}\p{N}]/u.test(body.replace(/!\[.*/g, ''));
}

function passageAt({ start, end }: Range, heading: Range | undefined, fields: Partial<Fields>): Passage {
  const { body = '', names = '', topic = '', context = '', aside = '' } = fields;
  const { start: headingStart = 0, end: headingEnd = 0 } = heading ?? {};
  return { start, end, headingStart, headingEnd, isMessage: false, body, names, topic, context, aside };
}

function contextOf({ names }: Labels): string {
  const all = names.join(' ');
  return all.length <= CONTEXT_CHARACTERS ? all : all.slice(0, all.lastIndexOf(' ', CONTEXT_CHARACTERS) + 1);
}

function decode(raw: string): string {
  return /[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw;
}
