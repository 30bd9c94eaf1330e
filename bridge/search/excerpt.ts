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
