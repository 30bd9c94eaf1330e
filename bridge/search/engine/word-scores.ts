import type { BM25Params } from '@orama/orama';
import { isMonth } from '../periods.ts';
import type { Cues } from './cues.ts';
import { guess, halvesOf } from './guesses.ts';
import { ID_SHIFT, postingOf } from './postings.ts';
import type { Stores } from './request.ts';
import { rarityOf } from './scores.ts';
import { isStopTerm, leadingTermsOf, spacedWordsOf, termOf } from './terms.ts';
import type { View } from './view.ts';
import { MOST_TERMS } from './word-order.ts';

/** Beside an ordinary word's 1: a guessed word, a named date, and a speaker's name in a message. */
const WEIGHT = { guess: 0.4, date: 0.3, address: 0.2 };
/** Shares of a word's weight for standing as in the query or close to another, and what any pair in order adds. */
const REWARD = { follows: 0.25, close: 0.15, anyPair: 0.3 };
/** A guess goes over the whole vocabulary. A query with more unknown words than this is about something else. */
const MOST_GUESSED = 4;
const FEW_WORDS = 3;
/** A word that is hidden in more passages than this comes from a template. */
const COMMON_ASIDE = 500;

/** Fills the stores' scores with what the words of a query are worth in each passage. */
export class WordScores {
  readonly #text: string;
  readonly #relevance: Required<BM25Params>;
  readonly #stores: Stores;
  readonly #view: View;
  readonly #isExcepted: (id: number) => boolean;
  /** By term, for those that were looked for; 0 for one that was not found. */
  readonly #weights = new Map<string, number>();
  /** The query's first terms, stop words and repeats included. */
  #order: string[];
  /** The words that a message can lend its neighbours. */
  #lent: { list: Uint32Array; weight: number }[] = [];
  readonly #commonAsides: { list: Uint32Array; weight: number }[] = [];
  readonly #held = new Map<number, number>();

  constructor(
    text: string,
    relevance: Required<BM25Params>,
    stores: Stores,
    view: View,
    isExcepted: (id: number) => boolean,
  ) {
    this.#isExcepted = isExcepted;
    this.#text = text;
    this.#relevance = relevance;
    this.#stores = stores;
    this.#view = view;
    this.#order = leadingTermsOf(text, MOST_TERMS);
    stores.scores.clear(view);
  }

  /** Whether it reads like a sentence, and not like a word or two to look up. */
  get isSentence(): boolean {
    return this.#order.length > 2;
  }

  addTerms(terms: string[], cues: Cues): void {
    const { scores, table } = this.#stores;
    for (const name of cues.names) this.#addTerm(name, 1);
    // A message that has a speaker's name mostly says it to that speaker, and tells nothing of them.
    for (let at = 0; cues.names.size < terms.length && at < scores.count; at++) {
      const id = scores.ids[at] ?? 0;
      if (table.isMessage(id)) scores.values[id] = (scores.values[id] ?? 0) * WEIGHT.address;
    }
    // Nor does it count for word order.
    for (const name of cues.names) this.#weights.set(name, 0);
    this.#add(cues.datedPostings(), WEIGHT.date);
    this.#lent = [];
    for (const term of terms) this.#addTerm(term, 1);
  }

  /** Looks for what the words that found nothing may have meant. */
  addGuesses({ names }: Cues): void {
    const { vocabulary, postings } = this.#stores;
    const unknown = new Set<string>();
    for (const [term, weight] of this.#weights)
      if (weight === 0 && !isStopTerm(term) && !names.has(term)) unknown.add(term);
    if (unknown.size === 0 || unknown.size > MOST_GUESSED) return;
    // Among many words, an unknown one is more often right, and just not in the vault.
    const share = this.#weights.size > FEW_WORDS ? WEIGHT.guess : 1;
    for (const word of spacedWordsOf(this.#text)) {
      if (!unknown.delete(termOf(word)) || isMonth(word)) continue;
      const { list, likeliest } = guess(word, vocabulary, postings, this.#view);
      if (likeliest !== undefined) {
        const weight = this.#add(list, share);
        if (!this.#weights.has(likeliest)) this.#weights.set(likeliest, weight);
        this.#order = this.#order.map((term) => (term === termOf(word) ? likeliest : term));
        continue;
      }
      for (const half of halvesOf(word, vocabulary, postings, this.#view)) this.#addTerm(half, share);
    }
  }

  /** Scores the hidden words that were put off as too common. Returns whether there were any. */
  addCommonAsides(): boolean {
    const waiting = this.#commonAsides.splice(0);
    for (const { list, weight } of waiting) this.#stores.scores.add(list, weight, this.#view, this.#relevance);
    return waiting.length > 0;
  }

  /** Adds to the scores of `ids` for words that stand as they do in the query, or close together. */
  rewardOrder(ids: number[]): void {
    if (this.#order.length < 2) return;
    const { scores, vocabulary, order } = this.#stores;
    const weights = this.#order.map((term) => this.#weights.get(term) ?? 0);
    const prints = this.#order.map((term) => vocabulary.printOf(term));
    const meaningful = weights.reduce((bits, weight, place) => (weight > 0 ? bits | (1 << place) : bits), 0);
    // A stop word has no weight, but shows that the query quotes the passage.
    const pairs = weights.map(
      (weight, place) => REWARD.follows * Math.min(weight, weights[place - 1] ?? 0) + REWARD.anyPair,
    );
    order.compare(ids, prints, meaningful, (id, follows, close) => {
      let score = scores.values[id] ?? 0;
      let followed = 0;
      for (let place = 0; place < weights.length; place++) {
        if (close & (1 << place)) score += REWARD.close * (weights[place] ?? 0);
        if ((follows & (1 << place)) === 0) continue;
        score += pairs[place] ?? 0;
        followed++;
      }
      // A passage that the query quotes word for word scores double.
      scores.values[id] = score * (1 + (followed / Math.max(2, weights.length - 1)) ** 2);
    });
  }

  /** A bit for each word that the passage holds. */
  heldBy(id: number): number {
    const bits =
      this.#held.get(id) ?? this.#lent.reduce((all, { list }, at) => (postingOf(list, id) ? all | (1 << at) : all), 0);
    this.#held.set(id, bits);
    return bits;
  }

  worthOf(bits: number): number {
    return bits === 0 ? 0 : this.#lent.reduce((sum, { weight }, at) => (bits & (1 << at) ? sum + weight : sum), 0);
  }

  #addTerm(term: string, share: number): void {
    if (this.#weights.has(term)) return;
    const { postings, asides, vocabulary, scores } = this.#stores;
    const number = vocabulary.find(term);
    const shown = this.#add(postings.of(number), share);
    const list = asides.of(number);
    const holders = this.#view.countIn(list);
    const weight = holders === 0 ? 0 : Math.min(rarityOf(holders, this.#view) * share, shown || Infinity);
    if (holders > COMMON_ASIDE) this.#commonAsides.push({ list, weight });
    else if (holders > 0) scores.add(list, weight, this.#view, this.#relevance);
    this.#weights.set(term, shown || weight);
  }

  /** Returns the list's weight. */
  #add(list: Uint32Array, share: number): number {
    // A typo is not found for being in the very message that is answered.
    const isHolder = (posting: number) =>
      this.#view.has(posting >>> ID_SHIFT) && !this.#isExcepted(posting >>> ID_SHIFT);
    if (!list.some(isHolder)) return 0;
    const weight = rarityOf(this.#view.countIn(list), this.#view) * share;
    this.#stores.scores.add(list, weight, this.#view, this.#relevance);
    if (this.#lent.length < MOST_TERMS) this.#lent.push({ list, weight });
    return weight;
  }
}
