import { insert, remove, search } from '@orama/orama';
import type { Query } from '../query.ts';
import type { SavedArrays } from './arrays.ts';
import { createOrama } from './orama.ts';
import { PassageTable } from './passage-table.ts';
import type { Match, Passage, Scope } from './passage.ts';
import { MOST_PASSAGES, Postings } from './postings.ts';
import { PROMINENCE, prominenceOf } from './prominence.ts';
import { Ranking } from './ranking.ts';
import type { Request } from './request.ts';
import { Scores } from './scores.ts';
import { View } from './view.ts';
import { Vocabulary } from './vocabulary.ts';
import { ASIDE, GAP, WordOrder } from './word-order.ts';

const RELEVANCE = { k: 1.2, b: 0.5 };
const BYTES_A_TERM = 6;
const MOST_RESERVED = 30_000_000;

/** Ranks passages, which belong to named sources. It keeps no text: a match says where in its source to read. */
export class Engine {
  readonly #vocabulary = new Vocabulary();
  readonly #postings = new Postings();
  readonly #asides = new Postings();
  readonly #order = new WordOrder();
  readonly #scores = new Scores();
  #table = new PassageTable();
  #views = new WeakMap<Scope, View>();
  /** The search under way. Orama gives its index neither a limit nor a filter by function. */
  #ranking: Ranking | undefined;

  readonly #orama = createOrama({
    tokenizer: this.#vocabulary,
    documents: {
      store: ({ source, passage }) => this.#table.add(source, passage),
      get: (id) => this.#table.matchOf(id, 0),
      remove: (id) => this.#table.remove(id),
      count: () => this.#table.count,
    },
    index: {
      insert: (id, field, text) => this.#index(id, field, text),
      search: (terms, relevance) => this.#ranking?.matches(terms, relevance) ?? [],
    },
  });

  get size(): number {
    return this.#table.count;
  }

  /** Adds a passage after those that `source` already has. */
  add(source: string, passage: Passage): void {
    if (this.#table.nextId > MOST_PASSAGES) {
      throw new Error(`The index is full, at ${MOST_PASSAGES.toLocaleString('en')} passages. Split the vault.`);
    }
    const document = { id: String(this.#table.nextId), source, passage, body: passage.body };
    this.#order.open(this.#table.nextId);
    void insert(this.#orama, document);
  }

  /** Removes every passage of `source`. */
  remove(source: string): void {
    for (let id; (id = this.#table.latestOf(source)) !== 0;) void remove(this.#orama, id);
    if (this.#table.isWasteful) this.compact();
  }

  /** Best first. */
  search(query: Query, request: Request): Match[] {
    if (request.limit < 1) return [];
    const table = this.#table;
    const view = this.#viewOf(request.scope);
    const stores = {
      table,
      vocabulary: this.#vocabulary,
      postings: this.#postings,
      asides: this.#asides,
      order: this.#order,
      scores: this.#scores,
    };
    this.#ranking = new Ranking(query, request, stores, view);
    // With an empty term, Orama would list every document and not ask its index.
    const results = search(this.#orama, {
      term: query.words || ' ',
      limit: Math.min(request.limit, this.size),
      relevance: RELEVANCE,
    });
    this.#ranking = undefined;
    if (results instanceof Promise) throw new Error('Orama has a search hook, which this engine does not await.');
    const ranked = results.hits.sort((a, b) => b.score - a.score || table.breakTie(Number(a.id), Number(b.id)));
    return ranked.map(({ id, score }) => table.matchOf(Number(id), score));
  }

  speakerTerms(scope: Scope): Set<string> {
    return new Set([...this.#viewOf(scope).speakers.values()].flatMap(({ terms }) => terms));
  }

  /** A source's passages, in order. */
  passagesOf(source: string): Match[] {
    return this.#table.idsOf(source).map((id) => this.#table.matchOf(id, 0));
  }

  /** Makes room for about so many bytes of text, which spares a build most copying. Room never written costs nothing. */
  reserve(bytes: number): void {
    const terms = Math.min(bytes / BYTES_A_TERM, MOST_RESERVED);
    for (const store of [this.#postings, this.#asides, this.#order]) store.reserve(terms);
  }

  /** Frees what removed passages hold, and the room left from growing. */
  compact(): void {
    const lists = [this.#postings, this.#asides];
    if (this.#table.removed.length > 0) {
      const { table, newIds } = this.#table.compact();
      this.#table = table;
      this.#views = new WeakMap();
      for (const store of [...lists, this.#order]) store.renumber(newIds);
      const terms = Array.from({ length: this.#vocabulary.size }, (_, term) => term);
      const used = terms.filter((term) => this.#postings.has(term) || this.#asides.has(term));
      for (const store of used.length < terms.length ? [...lists, this.#vocabulary] : []) store.keep(used);
    }
    for (const postings of lists) postings.trim();
    this.#order.trim(this.#table.nextId);
  }

  /** The arrays are the engine's own, and valid until its next change. */
  save(): ArrayBufferView[] {
    this.compact();
    return [this.#vocabulary, this.#postings, this.#asides, this.#order, this.#table].flatMap((store) => store.save());
  }

  /** Only for a new engine. */
  load(saved: SavedArrays): void {
    for (const store of [this.#vocabulary, this.#postings, this.#asides, this.#order, this.#table]) store.load(saved);
  }

  #viewOf(scope: Scope): View {
    const view = this.#views.get(scope) ?? new View(this.#table, scope);
    this.#views.set(scope, view);
    view.update();
    return view;
  }

  #index(id: number, field: string, text: string): void {
    const vocabulary = this.#vocabulary;
    if (field === 'tags') {
      const count = vocabulary.scanTags(text);
      this.#postings.add(id, vocabulary.scanned, count, PROMINENCE.topic);
    } else if (field === 'names') for (const name of text.split('\n')) this.#indexWords(id, field, name);
    else this.#indexWords(id, field, text);
  }

  #indexWords(id: number, field: string, text: string): void {
    const count = this.#vocabulary.scan(text);
    const { scanned, prints } = this.#vocabulary;
    if (field === 'body') this.#table.setTermCount(id, count);
    if (field !== 'context') this.#order.add(id, field === 'aside' ? ASIDE : GAP, scanned, count, prints);
    (field === 'aside' ? this.#asides : this.#postings).add(id, scanned, count, prominenceOf(field, count));
  }
}
