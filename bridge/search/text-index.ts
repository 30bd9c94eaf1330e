import { Engine } from './engine/engine.ts';
import { bodyPassages } from './note-passages.ts';
import { plainQuery } from './query.ts';

const EVERYTHING = { maySearch: () => true };

/** Search over entries that the caller holds in memory, ranked like the vault's notes. */
export class TextIndex {
  readonly #engine = new Engine();
  readonly #entries = new Map<string, { body: Buffer; summary: string }>();

  /** Replaces what `key` held. */
  put(key: string, fields: { title: string; description: string; tags: string[]; body: string }): void {
    const { title, description, tags } = fields;
    const body = Buffer.from(fields.body);
    this.#engine.remove(key);
    this.#entries.set(key, { body, summary: description.trim() || title });
    const labels = { names: [title], topic: [description, ...tags].join(' ') };
    for (const passage of bodyPassages(body, labels)) this.#engine.add(key, passage);
  }

  remove(key: string): void {
    this.#engine.remove(key);
    this.#entries.delete(key);
  }

  /**
   * One hit a key, for entries that share a word with the query, stop words aside.
   * `text` is the body's best passage; for an empty body, the description or else the title.
   * With `guesses`, a word that finds nothing is taken for a typo or a beginning.
   */
  search(query: string, limit: number, { guesses = false } = {}): { key: string; score: number; text: string }[] {
    const request = { limit, perNote: 1, scope: EVERYTHING, acceptsStopWords: false, guesses };
    const matches = this.#engine.search(plainQuery(query), request);
    return matches.map(({ source: key, score, start, end }) => {
      const entry = this.#entries.get(key);
      return { key, score, text: entry?.body.toString('utf8', start, end) || (entry?.summary ?? '') };
    });
  }
}
