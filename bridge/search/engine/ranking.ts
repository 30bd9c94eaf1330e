import type { BM25Params, TokenScore } from '@orama/orama';
import type { Query } from '../query.ts';
import type { PassageKey, Rerank, Scored } from '../rerank.ts';
import { Leaders, sortByRank, spread } from './best-matches.ts';
import { Cues } from './cues.ts';
import { testOf } from './filters.ts';
import { lifted } from './lifts.ts';
import type { Request, Stores } from './request.ts';
import { hashOfText } from './string-table.ts';
import { isStopTerm } from './terms.ts';
import type { View } from './view.ts';
import { WordScores } from './word-scores.ts';

/** Word order and neighbours are weighed for the best passages only: at least so many, and more with a longer list. */
const FINALISTS = 120;
const FINALISTS_PER_HIT = 3;
/** How many matches a rerank is given, at least. */
const RERANKED = 100;

/** One search: every passage gets a score from its words, and the best of them a closer look. */
export class Ranking {
  readonly #query: Query;
  readonly #request: Request;
  readonly #stores: Stores;
  readonly #view: View;
  readonly #isExcepted: (id: number) => boolean;
  /** For a visible passage. */
  readonly #admits: (id: number) => boolean;

  constructor(query: Query, request: Request, stores: Stores, view: View) {
    this.#query = query;
    this.#request = request;
    this.#stores = stores;
    this.#view = view;
    const { table } = stores;
    const test = testOf(query, request, stores, view);
    const excepted = request.except === undefined ? undefined : hashOfText(request.except);
    this.#isExcepted = (id) => table.isMessage(id) && table.idHashOf(id) === excepted;
    this.#admits = (id) => !this.#isExcepted(id) && test(id);
  }

  /** Best first. */
  matches(terms: string[], relevance: Required<BM25Params>): TokenScore[] {
    const { words, filters, within } = this.#query;
    const { limit, rerank, acceptsStopWords, guesses } = this.#request;
    if (terms.length === 0) return filters.length > 0 || within ? this.#latest() : [];
    const meaningful = terms.filter((term) => !isStopTerm(term));
    const cues = new Cues(this.#query, meaningful, this.#stores.table, this.#view);
    const wordScores = new WordScores(words, relevance, this.#stores, this.#view);
    wordScores.addTerms(meaningful.length === 0 && acceptsStopWords ? terms : meaningful, cues);
    if (guesses) wordScores.addGuesses(cues);
    if (rerank)
      return this.#reranked(rerank, this.#best(Math.max(limit, RERANKED), wordScores, cues), wordScores, cues);
    return this.#best(limit, wordScores, cues);
  }

  #best(limit: number, wordScores: WordScores, cues: Cues): TokenScore[] {
    const { table, scores } = this.#stores;
    const { perNote } = this.#request;
    let size = Math.max(FINALISTS, limit * FINALISTS_PER_HIT);
    let finalists = this.#leaders(size, cues);
    // One long note may have taken every place.
    while (finalists.length === size && this.#countRivals(finalists) < limit)
      finalists = this.#leaders((size *= 8), cues);
    wordScores.rewardOrder(finalists);
    // The excepted message matches best of all, and must not lift its neighbours.
    const scoreOf = (id: number) => (this.#isExcepted(id) ? 0 : (scores.values[id] ?? 0));
    const words = {
      heldBy: (id: number) => (scoreOf(id) > 0 ? wordScores.heldBy(id) : 0),
      worthOf: (bits: number) => wordScores.worthOf(bits),
    };
    const scored = lifted(
      finalists,
      { scoreOf, admits: this.#admits, isSentence: wordScores.isSentence, words },
      table,
      cues,
    );
    return spread(scored, table, perNote, (id) => scores.matchesOnItsOwn(id)).slice(0, limit);
  }

  #leaders(size: number, cues: Cues): number[] {
    const { values, ids, count } = this.#stores.scores;
    const leaders = new Leaders(this.#stores.table, size);
    const { most } = cues;
    for (let at = 0; at < count; at++) {
      const id = ids[at] ?? 0;
      const score = values[id] ?? 0;
      if (score * most >= leaders.bar) leaders.offer(id, most === 1 ? score : score * cues.factorOf(id), this.#admits);
    }
    return leaders.ids;
  }

  /** How many different notes and messages `ids` are. */
  #countRivals(ids: number[]): number {
    const { table } = this.#stores;
    return new Set(ids.map((id) => (table.isMessage(id) ? -id : table.sourceNumberOf(id)))).size;
  }

  /** For filters with no words: messages, and notes by their opening passages, the latest first. */
  #latest(): TokenScore[] {
    const { table } = this.#stores;
    const timeOf = (id: number) => table.timeOf(id) || Math.max(0, this.#request.changedAt?.(table.sourceOf(id)) ?? 0);
    const leaders = new Leaders(table, this.#request.limit);
    for (let id = table.nextId - 1; id > 0; id--) {
      if (this.#view.has(id) && (table.isMessage(id) || table.isOpening(id)))
        leaders.offer(id, timeOf(id), this.#admits);
    }
    const byTime = leaders.ids.map((id): TokenScore => [id, timeOf(id)]);
    return sortByRank(byTime, table).map(([id], rank) => [id, 1 / (rank + 1)]);
  }

  #reranked(rerank: Rerank, keyword: TokenScore[], { isSentence }: WordScores, cues: Cues): TokenScore[] {
    const { table } = this.#stores;
    const { limit, perNote } = this.#request;
    const known = new Map<string, number[]>();
    const idsOf = (path: string) => known.get(path) ?? known.set(path, table.idsOf(path)).get(path) ?? [];
    const idOf = ({ path, number }: PassageKey) => idsOf(path)[number] ?? 0;
    const isEligible = (id: number) => this.#view.has(id) && this.#admits(id);
    const toKeys = (scored: TokenScore[]): Scored[] =>
      scored.map(([id, score]) => ({ path: table.sourceOf(id), number: idsOf(table.sourceOf(id)).indexOf(id), score }));
    const toIds = (scored: Scored[]) =>
      new Map(scored.map((one): TokenScore => [idOf(one), one.score]).filter(([id]) => isEligible(id)));
    const merged = rerank({
      limit,
      keyword: toKeys(keyword),
      isEligible: (key) => isEligible(idOf(key)),
      lift(scored) {
        const scores = toIds(scored);
        const all = lifted(
          [...scores.keys()],
          { scoreOf: (id) => scores.get(id) ?? 0, admits: isEligible, isSentence },
          table,
          cues,
        );
        return toKeys(sortByRank(all, table));
      },
    });
    return spread([...toIds(merged)], table, perNote, () => true).slice(0, limit);
  }
}
