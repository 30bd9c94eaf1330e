import { hybrid } from '../search/meaning/hybrid.ts';
import type { Closeness } from '../search/meaning/model-search.ts';
import { keyOf, textOf } from '../search/meaning/texts.ts';
import { bodyPassages } from '../search/note-passages.ts';
import type { MemoryNote } from './memory-note.ts';

/** Recall feeds every prompt, so a memory that shares no word with the query has to be at least this close. */
const RELATED = 0.15;

interface Match {
  key: string;
  score: number;
  text: string;
}

interface Piece {
  passage: string;
  /** What is embedded, and its key. */
  text: string;
  key: number;
}

const known = new WeakMap<MemoryNote, Piece[]>();

/** A memory's passages, each under the memory's title. */
export function piecesOf(note: MemoryNote): Piece[] {
  const pieces = known.get(note) ?? cut(note);
  known.set(note, pieces);
  return pieces;
}

/** The keyword matches and the notes close to the query, in one ranking. */
export function withMeaning(matches: Match[], notes: ReadonlyMap<string, MemoryNote>, closeness: Closeness): Match[] {
  const passages = new Map(matches.map(({ key, text }) => [key, text]));
  const meaning = new Map<string, number>();
  const embedded = new Set<string>();
  let lead = 0;
  for (const [name, note] of notes) {
    const pieces = piecesOf(note).map(({ key, passage }) => ({ passage, score: closeness(key) ?? -Infinity }));
    const best = pieces.reduce((a, b) => (b.score > a.score ? b : a));
    if (best.score > -Infinity) embedded.add(name);
    if (best.score <= RELATED) continue;
    meaning.set(name, best.score - RELATED);
    lead = Math.max(lead, best.score - RELATED);
    if (!passages.has(name)) passages.set(name, best.passage);
  }
  const keyword = new Map(matches.map(({ key, score }) => [key, score]));
  return hybrid({ keyword, meaning, lead, hasVector: (name) => embedded.has(name) }).map(([key, score]) => ({
    key,
    score,
    text: passages.get(key) ?? '',
  }));
}

function cut({ title, description, body }: MemoryNote): Piece[] {
  const bytes = Buffer.from(body);
  return Array.from(bodyPassages(bytes, { names: [], topic: '' }), ({ start, end }, at) => {
    const passage = bytes.toString('utf8', start, end) || description.trim() || title;
    const text = textOf({
      heading: at > 0 || passage.includes(description) ? title : `${title}\n${description}`,
      text: passage,
    });
    return { passage, text, key: keyOf(text) };
  });
}
