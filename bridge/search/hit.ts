import { isNote } from '../../core/paths.ts';
import { parseTranscript } from '../../core/transcript.ts';
import { linkTo } from '../../core/wikilink.ts';
import type { DocumentText } from './document-text.ts';
import type { Match } from './engine/passage.ts';
import { blockOf, excerptOf } from './excerpt.ts';

/** A heading this close above its passage is fetched in the same read. */
const NEAR_BYTES = 2000;

export interface Hit {
  path: string;
  /** A chat hit's message id. */
  id?: string;
  heading?: string;
  /** The id of the block that matches, without `^`. */
  block?: string;
  /** A PDF's, from 1. */
  page?: number;
  sheet?: string;
  /** A chat hit's author id and instant. */
  from?: string;
  at?: string;
  /** A wikilink that opens the passage or message. */
  link: string;
  text: string;
  score: number;
}

interface Readable {
  read(start: number, end: number): Buffer;
}

/**
 * Reads a match from its file. `words` choose the part of a long message and the block to link to; with none, a
 * message is whole. Undefined when the message is no longer at its place.
 */
export function readHit(file: Readable, match: Match, words?: string): Hit | undefined {
  return match.isMessage ? readMessage(file, match, words) : readPassage(file, match, words ?? '');
}

export function readDocumentHit(document: DocumentText, match: Match): Hit {
  const { source: path, start, end, score } = match;
  const { page, sheet, heading } = document.partAt(start) ?? {};
  // Obsidian opens a PDF at a page, and other documents only as a whole.
  const link = linkTo(path, page === undefined ? undefined : `page=${page}`);
  return {
    path,
    page,
    sheet,
    heading,
    link,
    text: headerOf(document, match) + document.read(start, end).toString(),
    score,
  };
}

function readMessage(file: Readable, { source: path, start, end, score }: Match, words?: string): Hit | undefined {
  const message = parseTranscript(file.read(start, end).toString()).at(-1)?.message;
  if (!message) return undefined;
  const { id, meta } = message;
  const text = words === undefined ? message.text : excerptOf(message.text, words);
  return { path, id, from: meta.by, at: meta.at, link: linkTo(path, `^${id}`), text, score };
}

function readPassage(file: Readable, match: Match, words: string): Hit {
  const { source: path, start, end, headingStart, headingEnd, score } = match;
  const isNear = headingEnd > 0 && start - headingStart < NEAR_BYTES;
  const bytes = file.read(isNear ? headingStart : start, end);
  const text = headerOf(file, match) + bytes.toString('utf8', isNear ? start - headingStart : 0);
  const heading =
    headingEnd > 0
      ? (isNear ? bytes : file.read(headingStart, headingEnd)).toString('utf8', 0, headingEnd - headingStart)
      : undefined;
  const block = text.includes('^') && isNote(path) ? blockOf(text, words) : undefined;
  return { path, heading, block, link: linkTo(path, block ? `^${block}` : heading), text, score };
}

function headerOf(file: Readable, { headerStart, headerEnd }: Match): string {
  return headerEnd > 0 ? `${file.read(headerStart, headerEnd).toString()}\n` : '';
}
