// A person's list of memories. Unlike recall, it has those that no longer hold, and matches parts of words as they are typed.
import { isAbsolute } from 'node:path';
import type { MemoryListing } from '../../core/memory-protocol.ts';
import type { Result } from '../../core/protocol.ts';
import { oneLine } from '../../core/text.ts';
import type { Bundle } from './bundle.ts';
import type { MemoryNote } from './memory-note.ts';
import { holds, supersededIn } from './standing.ts';

const EXCERPT_LENGTH = 240;
const LEAD_LENGTH = 60;

interface Row {
  name: string;
  note: MemoryNote;
  isSuperseded: boolean;
}

const sorted = new WeakMap<Bundle, { revision: number; rows: Row[] }>();
const searchable = new WeakMap<MemoryNote, { title: string; all: string }>();

export function browse(bundle: Bundle, query: string, limit: number): Result<'memories'> {
  const rows = rowsOf(bundle);
  const words = plain(query).match(/\S+/g) ?? [];
  const found = words.length === 0 ? rows : matching(rows, words);
  return {
    memories: found.slice(0, limit).map((row) => listingOf(row, words)),
    found: found.length,
    total: rows.length,
    folder: isAbsolute(bundle.folder) ? undefined : bundle.folder,
  };
}

/** Newest first. */
function rowsOf(bundle: Bundle): Row[] {
  const known = sorted.get(bundle);
  if (known?.revision === bundle.revision) return known.rows;
  const notes = bundle.notes();
  const superseded = supersededIn(bundle.folder, notes);
  const rows = [...notes]
    .map(([name, note]) => ({ name, note, isSuperseded: superseded.has(name) }))
    .sort((a, b) => (b.note.written ?? 0) - (a.note.written ?? 0) || (a.name < b.name ? -1 : 1));
  sorted.set(bundle, { revision: bundle.revision, rows });
  return rows;
}

function matching(rows: Row[], words: string[]): Row[] {
  const byTitle: Row[] = [];
  const others: Row[] = [];
  for (const row of rows) {
    const { title, all } = textOf(row);
    if (words.every((word) => all.includes(word)))
      (words.every((word) => title.includes(word)) ? byTitle : others).push(row);
  }
  return [...byTitle, ...others];
}

function textOf({ name, note }: Row): { title: string; all: string } {
  let text = searchable.get(note);
  if (!text) {
    const all = [note.title, name, note.description, ...note.tags.map((tag) => `#${tag}`), note.body];
    searchable.set(note, (text = { title: plain(note.title), all: plain(all.join('\n')) }));
  }
  return text;
}

/** Without letter case or accents. */
function plain(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
}

function listingOf({ name, note, isSuperseded }: Row, words: string[]): MemoryListing {
  const { title, tags, written, vouched, fault } = note;
  const stale = holds(note, Date.now()) ? undefined : 'stale';
  const lapsed = note.isDeprecated ? 'deprecated' : isSuperseded ? 'superseded' : stale;
  const excerpt = oneLine(excerptOf(note, words), EXCERPT_LENGTH);
  return { name, title, excerpt, tags, written, vouched, lapsed, supersedes: note.supersedes.length > 0, fault };
}

function excerptOf({ title, description, body }: MemoryNote, words: string[]): string {
  const unseen = words.find((word) => !plain(`${title}\n${description}`).includes(word));
  const at = unseen === undefined ? -1 : plain(body).indexOf(unseen);
  if (at < 0) return description;
  const text = body.normalize('NFC').slice(Math.max(0, at - LEAD_LENGTH), at + EXCERPT_LENGTH);
  return at > LEAD_LENGTH ? `…${text.replace(/^\S{0,20}\s/, '')}` : text;
}
