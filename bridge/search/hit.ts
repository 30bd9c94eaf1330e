import { parseTranscript } from '../../core/transcript.ts';
import { linkTo } from '../../core/wikilink.ts';
import type { OpenFile } from '../vault/open-file.ts';
import type { Match } from './engine/passage.ts';
import { excerptOf } from './excerpt.ts';

/** A heading this close above its passage is fetched in the same read. */
const NEAR_BYTES = 2000;

export interface Hit {
  path: string;
  /** A chat hit's message id. */
  id?: string;
  heading?: string;
  /** A chat hit's author id and instant. */
  from?: string;
  at?: string;
  /** A wikilink that opens the passage or message. */
  link: string;
  text: string;
  score: number;
}

/** Reads a match from its file. Undefined when the message is no longer at its place. */
export function readHit(file: OpenFile, match: Match, query: string): Hit | undefined {
  return match.isMessage ? readMessage(file, match, query) : readPassage(file, match);
}

function readMessage(file: OpenFile, { source: path, start, end, score }: Match, query: string): Hit | undefined {
  const message = parseTranscript(file.read(start, end).toString())[0]?.message;
  if (!message) return undefined;
  const { id, meta, text } = message;
  return { path, id, from: meta.by, at: meta.at, link: linkTo(path, `^${id}`), text: excerptOf(text, query), score };
}

function readPassage(file: OpenFile, { source: path, start, end, headingStart, headingEnd, score }: Match): Hit {
  const hasHeading = headingEnd > 0;
  const isNear = hasHeading && start - headingStart < NEAR_BYTES;
  const bytes = file.read(isNear ? headingStart : start, end);
  const text = bytes.toString('utf8', isNear ? start - headingStart : 0);
  if (!hasHeading) return { path, link: linkTo(path), text, score };
  const heading = (isNear ? bytes : file.read(headingStart, headingEnd)).toString('utf8', 0, headingEnd - headingStart);
  return { path, heading, link: linkTo(path, heading), text, score };
}
