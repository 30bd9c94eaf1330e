import { isStopTerm, queryTermsOf, termsOf } from './engine/terms.ts';
import { piecesOf } from './sections.ts';

const WHOLE_CHARACTERS = 2000;

/** `text` if it is short, else the piece that holds most of the query's words, with … where it is cut. */
export function excerptOf(text: string, query: string): string {
  if (text.length <= WHOLE_CHARACTERS) return text;
  const wanted = new Set(queryTermsOf(query));
  const known = new Map<string, string[]>();
  const wantedIn = (word: string) => {
    const terms = known.get(word) ?? termsOf(word).filter((term) => wanted.has(term));
    known.set(word, terms);
    return terms;
  };
  const bytes = Buffer.from(text.trim());
  let best = { text: '', worth: -1 };
  for (const { start, end } of piecesOf(bytes.toString('latin1'), { start: 0, end: bytes.length })) {
    const piece = bytes.toString('utf8', start, end);
    const found = [...new Set(piece.split(/\s+/).flatMap(wantedIn))];
    const worth = found.reduce((sum, term) => sum + (isStopTerm(term) ? 0.001 : 1), 0);
    if (worth > best.worth) best = { text: `${start > 0 ? '… ' : ''}${piece}${end < bytes.length ? ' …' : ''}`, worth };
  }
  return best.text;
}

/** A block ends at a blank line, unless its id follows that, and before the next item of a list. */
const BLOCK_BREAK = /\n[\t\r ]*\n(?!\^)|\n(?=[\t ]*(?:[-*+]|\d+[.)]) )/;
const BLOCK_ID = /(?:^|\s)\^([a-z\d-]+)\s*$/i;

/** The id of the block of `passage` that holds most of the query's words, if it has one. */
export function blockOf(passage: string, query: string): string | undefined {
  const blocks = passage.split(BLOCK_BREAK);
  if (blocks.length === 1) return BLOCK_ID.exec(passage)?.[1];
  const wanted = queryTermsOf(query);
  // Most terms are the start of their words. Where that fails, the link goes to the heading.
  const worths = blocks
    .map((block) => block.toLowerCase())
    .map((block) => wanted.filter((term) => block.includes(term)).length);
  const most = Math.max(...worths);
  return most === 0 ? undefined : BLOCK_ID.exec(blocks[worths.indexOf(most)] ?? '')?.[1];
}
