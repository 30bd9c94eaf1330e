import type { BM25Params, TokenScore } from '@orama/orama';
import type { Query } from '../query.ts';
import type { PassageKey, Rerank, Scored } from '../rerank.ts';
import { Leaders, sortByRank, spread } from './best-matches.ts';
import { Cues } from './cues.ts';
import { testOf } from './filters.ts';
import { lifted } from './lifts.ts';
import type { Request, Stores } from './request.ts';
import { hashOfText } from './string-table.ts';
import { isStopTerm, termsOf } from './terms.ts';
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
    const { words, phrases, filters, within } = this.#query;
    const { limit, rerank, acceptsStopWords, guesses } = this.#request;
    if (terms.length === 0) return filters.length > 0 || within ? this.#latest() : [];
    const meaningful = terms.filter((term) => !isStopTerm(term));
    const cues = new Cues(this.#query, meaningful, this.#stores.table, this.#view);
    const wordScores = new WordScores(words, relevance, this.#stores, this.#view, this.#isExcepted);
    const quoted = phrases.map(termsOf).filter((phrase) => phrase.every(isStopTerm));
    wordScores.addTerms(meaningful.length === 0 && acceptsStopWords ? terms : meaningful.concat(...quoted), cues);
    if (guesses) wordScores.addGuesses(cues);
    if (rerank)
      return this.#reranked(rerank, this.#best(Math.max(limit, RERANKED), wordScores, cues), wordScores, cues);
    return this.#best(limit, wordScores, cues);
  }

  #best(limit: number, wordScores: WordScores, cues: Cues): TokenScore[] {
    const { table, scores } = this.#stores;
    const { perNote } = this.#request;
    let size = Math.max(FINALISTS, limit * FINALISTS_PER_HIT);
    let leaders = this.#leaders(size, cues);
    while (!this.#hasRivals(leaders.ids, limit)) {
      // One long note may have taken every place.
      if (leaders.ids.length === size) size *= 8;
      else if (!wordScores.addCommonAsides()) break;
      leaders = this.#leaders(size, cues);
    }
    let finalists = [...leaders.ids];
    leaders.dropTies(limit * FINALISTS_PER_HIT);
    if (this.#hasRivals(leaders.ids, limit)) finalists = leaders.ids;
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
    return spread(scored, table, { limit, perNote }, (id) => scores.matchesOnItsOwn(id));
  }

  #leaders(size: number, cues: Cues): Leaders {
    const { values, ids, count } = this.#stores.scores;
    const leaders = new Leaders(this.#stores.table, size);
    const { most } = cues;
    const { tieKeys } = this.#stores.table;
    for (let at = 0, bar = 0, barKey = 0; at < count; at++) {
      const id = ids[at] ?? 0;
      const own = values[id] ?? 0;
      if (own * most < bar || (own * most === bar && (tieKeys[id] ?? 0) > barKey)) continue;
      const score = most === 1 ? own : own * cues.factorOf(id);
      // The filters may be slow, and come last.
      if (!leaders.wants(id, score) || !this.#admits(id)) continue;
      leaders.take(id, score);
      ({ bar, barKey } = leaders);
    }
    return leaders;
  }

  /** Whether `ids` are of at least `count` different notes and messages. */
  #hasRivals(ids: number[], count: number): boolean {
    const { table } = this.#stores;
    const rivals = new Set<number>();
    return ids.some((id) => rivals.add(table.isMessage(id) ? -id : table.sourceNumberOf(id)).size >= count);
  }

  /** For filters with no words: messages, and notes by their opening passages, the latest first. */
  #latest(): TokenScore[] {
    const { table } = this.#stores;
    const timeOf = (id: number) => table.timeOf(id) || Math.max(0, this.#request.changedAt?.(table.sourceOf(id)) ?? 0);
    const leaders = new Leaders(table, this.#request.limit);
    for (let id = table.nextId - 1; id > 0; id--) {
      if (!this.#view.has(id) || !(table.isMessage(id) || table.isOpening(id))) continue;
      if (leaders.wants(id, timeOf(id)) && this.#admits(id)) leaders.take(id, timeOf(id));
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
    return spread([...toIds(merged)], table, { limit, perNote }, () => true);
  }
}
