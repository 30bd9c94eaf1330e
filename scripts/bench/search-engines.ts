// The engines compared. Each reads the notes from disk, matches any word, and gives ten hits with their text.
// The peers index whole notes, and are spared what ours does at each start and hit: checking that no file has changed.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import MiniSearch from 'minisearch';
import { Device } from '../../bridge/device/device.ts';
import { Documents } from '../../bridge/documents/documents.ts';
import { isStopTerm, termsOf } from '../../bridge/search/engine/terms.ts';
import { VaultSearch } from '../../bridge/search/vault-search.ts';
import { Catalog } from '../../bridge/vault/catalog.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import { baseName, withoutMd } from '../../core/paths.ts';
import { readNotes } from './corpus.ts';

const HITS = 10;

interface Running {
  search(query: string): string[] | Promise<string[]>;
  /** Takes in a note that was saved. */
  update(path: string): void;
  /** Leaves in the state folder what a restart needs. */
  close(): void | Promise<void>;
  /** The size of an index that lies outside JavaScript's memory. */
  nativeMegabytes?: number;
}

type Start = (vault: string, state: string, isRestart: boolean) => Running | Promise<Running>;

const vaultroom: Start = async (folder, state) => {
  const vault = new Vault(folder);
  const device = new Device(vault.folder, { VAULTROOM_HOME: state });
  const catalog = new Catalog(vault);
  const documents = new Documents({ vault, device });
  const search = new VaultSearch({ vault, device, catalog, documents, isTranscript: () => false });
  const options = { limit: HITS, scope: { maySearch: () => true } };
  await search.ready();
  return {
    search: async (query) => (await search.search(query, options)).hits.map((hit) => hit.text),
    update: (path) => catalog.refresh(path),
    close: () => search.close(),
  };
};

const miniSearch: Start = (vault, state, isRestart) => {
  const options = { idField: 'path', fields: ['title', 'text'] };
  const file = join(state, 'minisearch.json');
  const index = isRestart ? MiniSearch.loadJSON(readFileSync(file, 'utf8'), options) : new MiniSearch(options);
  if (!isRestart) index.addAll(readNotes(vault).map((note) => ({ ...note, title: titleOf(note.path) })));
  return {
    search: (query) =>
      index
        .search(wordsOf(query).join(' '))
        .slice(0, HITS)
        .map(({ id }) => readFileSync(join(vault, String(id)), 'utf8')),
    update: (path) => index.replace({ path, title: titleOf(path), text: readFileSync(join(vault, path), 'utf8') }),
    close: () => (isRestart ? undefined : writeFileSync(file, JSON.stringify(index))),
  };
};

const fts5: Start = (vault, state, isRestart) => {
  const file = join(state, 'fts5.db');
  const database = new DatabaseSync(file);
  const rows = new Map<string, number | bigint>();
  if (!isRestart) {
    database.exec(`CREATE VIRTUAL TABLE notes USING fts5(title, text, tokenize = 'porter unicode61'); BEGIN`);
    const insert = database.prepare('INSERT INTO notes VALUES (?, ?)');
    for (const { path, text } of readNotes(vault)) rows.set(path, insert.run(titleOf(path), text).lastInsertRowid);
    database.exec('COMMIT');
  }
  const select = database.prepare(`SELECT text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ${HITS}`);
  const update = database.prepare('UPDATE notes SET text = ? WHERE rowid = ?');
  const anyOf = (words: string[]) => words.map((word) => `"${word}"`).join(' OR ');
  return {
    search: (query) => select.all(anyOf(wordsOf(query))).map(({ text }) => String(text)),
    update: (path) => void update.run(readFileSync(join(vault, path), 'utf8'), rows.get(path) ?? 0),
    close: () => database.close(),
    nativeMegabytes: statSync(file).size / 1e6,
  };
};

export const ENGINES = new Map([
  ['Vaultroom', vaultroom],
  ['MiniSearch', miniSearch],
  ['SQLite FTS5', fts5],
]);

/** The peers get the query without the stop words that ours passes over, so that all look for the same words. */
function wordsOf(query: string): string[] {
  const words = query.split(' ');
  const meaningful = words.filter((word) => !termsOf(word).every(isStopTerm));
  return meaningful.length > 0 ? meaningful : words;
}

function titleOf(path: string): string {
  return withoutMd(baseName(path));
}
