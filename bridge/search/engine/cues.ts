import type { Period } from '../periods.ts';
import type { Query } from '../query.ts';
import type { PassageTable } from './passage-table.ts';
import { ID_SHIFT, PROMINENCE_SHIFT } from './postings.ts';
import { PROMINENCE } from './prominence.ts';
import type { View } from './view.ts';

/** For a named speaker, a named date, the days after that, and a message that says when to a query that asks when. */
const LIFT = { speaker: 1.8, date: 2, soonAfter: 1.4, tellsTime: 1.4 };
/** A longer period, such as a year, says too little to find anything by itself. */
const LONGEST_DAYS = 32;
const DAY = 86_400_000;
/** People tell of a day for about this long. */
const TOLD_WITHIN = 7 * DAY;

/** What a query says of its answer, beside the words: who said it and when. */
export class Cues {
  /** The terms that name a speaker. */
  readonly names = new Set<string>();
  /** No factor is larger. */
  readonly most: number;

  readonly #table: PassageTable;
  readonly #authors = new Set<number>();
  readonly #dates: Period[];
  readonly #asksWhen: boolean;

  constructor({ dates, asksWhen }: Query, terms: string[], table: PassageTable, view: View) {
    this.#table = table;
    this.#dates = dates;
    this.#asksWhen = asksWhen;
    for (const [author, speaker] of view.speakers) {
      for (const term of speaker.terms.filter((one) => terms.includes(one))) {
        this.names.add(term);
        this.#authors.add(author);
      }
    }
    this.most =
      (this.#authors.size > 0 ? LIFT.speaker : 1) *
      (dates.length > 0 ? LIFT.date : 1) *
      (asksWhen ? LIFT.tellsTime : 1);
  }

  /** What a passage's score is multiplied by. */
  factorOf(id: number): number {
    const table = this.#table;
    const time = table.timeOf(id);
    let factor = 1;
    for (const { from, to } of time === 0 ? [] : this.#dates) {
      if (time >= from && time < to + TOLD_WITHIN) factor = Math.max(factor, time < to ? LIFT.date : LIFT.soonAfter);
    }
    if (!table.isMessage(id)) return factor;
    return (
      factor *
      (this.#authors.has(table.authorOf(id)) ? LIFT.speaker : 1) *
      (this.#asksWhen && table.tellsTime(id) ? LIFT.tellsTime : 1)
    );
  }

  /** The passages of a day, week or month that the query names, as postings: the date is like a word that they all hold. */
  datedPostings(): Uint32Array {
    const table = this.#table;
    const dates = this.#dates.filter(({ from, to }) => to - from <= LONGEST_DAYS * DAY);
    const postings: number[] = [];
    for (let id = 1; dates.length > 0 && id < table.nextId; id++) {
      const time = table.timeOf(id);
      if (time === 0 || !dates.some(({ from, to }) => time >= from && time < to)) continue;
      postings.push((id << ID_SHIFT) | (PROMINENCE.context << PROMINENCE_SHIFT));
    }
    return Uint32Array.from(postings);
  }
}
