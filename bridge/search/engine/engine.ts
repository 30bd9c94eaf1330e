import { insert, remove, search, type BM25Params, type TokenScore } from '@orama/orama';
import type { PassageKey, Rerank, Scored } from '../rerank.ts';
import type { SavedArrays } from './arrays.ts';
import { bestMatches } from './best-matches.ts';
import { createOrama } from './orama.ts';
import { PassageTable } from './passage-table.ts';
import { byRank, type Match, type Passage, type Scope } from './passage.ts';
import { MOST_PASSAGES, Postings } from './postings.ts';
import { prominenceOf } from './prominence.ts';
import { Scores } from './scores.ts';
import { isStopTerm } from './terms.ts';
import { View } from './view.ts';
import { Vocabulary } from './vocabulary.ts';

const RELEVANCE = { k: 1.2, b: 0.6 };

interface Request {
  limit: number;
  /** The most passages that one note may give. */
  perNote: number;
  scope: Scope;
  /** Whether a query that has only stop words looks for those. */
  acceptsStopWords: boolean;
  rerank?: Rerank;
}

/** Ranks passages, which belong to named sources. It keeps no text: a match says where in its source to read. */
export class Engine {
  readonly #vocabulary = new Vocabulary();
  readonly #postings = new Postings();
  readonly #scores = new Scores();
  #table = new PassageTable();
  #views = new WeakMap<Scope, View>();
  /** The search under way. Orama gives its index neither a limit nor a filter by function. */
  #request: Request | undefined;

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
      search: (terms, relevance) => this.#rank(terms, relevance),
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
    void insert(this.#orama, document);
  }

  /** Removes every passage of `source`. */
  remove(source: string): void {
    for (let id; (id = this.#table.latestOf(source)) !== 0;) void remove(this.#orama, id);
    if (this.#table.isWasteful) this.compact();
  }

  search(query: string, request: Request): Match[] {
    if (query === '' || request.limit < 1) return [];
    this.#request = request;
    const results = search(this.#orama, {
      term: query,
      limit: Math.min(request.limit, this.size),
      relevance: RELEVANCE,
    });
    if (results instanceof Promise) throw new Error('Orama has a search hook, which this engine does not await.');
    return results.hits.map(({ id, score }) => this.#table.matchOf(Number(id), score)).sort(byRank);
  }

  passagesOf(source: string): Match[] {
    return this.#idsOf(source).map((id) => this.#table.matchOf(id, 0));
  }

  #idsOf(source: string): number[] {
    const ids: number[] = [];
    for (let id = this.#table.latestOf(source); id !== 0; id = this.#table.previous(id)) ids.push(id);
    return ids.reverse();
  }

  /** Frees what removed passages hold, and the room left from growing. */
  compact(): void {
    if (this.#table.removed.length === 0) return this.#postings.trim();
    const { table, newIds } = this.#table.compact();
    this.#table = table;
    this.#vocabulary.keep(this.#postings.renumber(newIds));
    this.#views = new WeakMap();
  }

  /** The arrays are the engine's own, and valid until its next change. */
  save(): ArrayBufferView[] {
    this.compact();
    return [...this.#vocabulary.save(), ...this.#postings.save(), ...this.#table.save()];
  }

  /** Only for a new engine. */
  load(saved: SavedArrays): void {
    this.#vocabulary.load(saved);
    this.#postings.load(saved);
    this.#table.load(saved);
  }

  #index(id: number, field: string, text: string): void {
    for (const part of field === 'names' ? text.split('\n') : [text]) {
      const count = this.#vocabulary.scan(part);
      if (field === 'body') this.#table.setTermCount(id, count);
      this.#postings.add(id, this.#vocabulary.scanned, count, prominenceOf(field, count));
    }
  }

  #rank(terms: string[], relevance: Required<BM25Params>): TokenScore[] {
    if (!this.#request) return [];
    const { limit, perNote, scope, acceptsStopWords } = this.#request;
    const view = this.#views.get(scope) ?? new View();
    this.#views.set(scope, view);
    view.update(this.#table, scope);
    const meaningful = terms.filter((term) => !isStopTerm(term));
    const lists = (meaningful.length === 0 && acceptsStopWords ? terms : meaningful)
      .map((term) => this.#vocabulary.find(term))
      .filter((term) => term >= 0)
      .map((term) => this.#postings.of(term));
    this.#scores.compute(lists, view, relevance);
    const { rerank } = this.#request;
    if (rerank) {
      const idOf = ({ path, number }: PassageKey) => this.#idsOf(path)[number] ?? 0;
      const isEligible = (key: PassageKey) => view.lengths[idOf(key)] !== 0;
      const keyword = bestMatches(this.#scores, this.#table, 100, perNote).map(({ id, source, score }): Scored => {
        return { path: source, number: this.#idsOf(source).indexOf(id), score };
      });
      return rerank({ limit, keyword, isEligible, lift: (scored) => scored })
        .filter(isEligible)
        .sort((a, b) => b.score - a.score)
        .map((scored) => [idOf(scored), scored.score]);
    }
    return bestMatches(this.#scores, this.#table, limit, perNote).map(({ id, score }) => [id, score]);
  }
}
