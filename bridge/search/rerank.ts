// Where search by meaning joins keyword search. VaultSearch calls a `Meaning`, which follows its `Passages`.
import type { Hit } from './hit.ts';

/** A passage: the one at `number`, from 0, in `textsOf(path)`. It holds until `onChange` names that path. */
export interface PassageKey {
  path: string;
  number: number;
}

export interface Scored extends PassageKey {
  /** Above 0; higher is better. */
  score: number;
}

/** The indexed passages of the whole vault, with no gate. VaultSearch is one. */
export interface Passages {
  /** Resolves when the first build has ended. */
  ready(): Promise<void>;
  /** The files in the index now. Those from a snapshot come with no `onChange`, so look after `ready`. */
  paths(): Iterable<string>;
  /** The same, also after a restart, for as long as the file's passages are. Undefined when it is not indexed. */
  stateOf(path: string): string | undefined;
  /** Read from the file, a message whole. Undefined when the file is not indexed, or has changed and soon will be again. */
  textsOf(path: string): Omit<Hit, 'score'>[] | undefined;
  /** Called at once when a file's passages have changed or gone, in the middle of indexing: only take note. */
  onChange(listener: (path: string) => void): void;
}

export interface Candidates {
  /** About how many passages the answer can use. More are welcome. */
  limit: number;
  /** The best keyword matches, best first, with their lifts. All are eligible. */
  keyword: Scored[];
  /** Whether the gate and the query's filters and phrases let a passage in. Ask before cutting to the best. */
  isEligible(passage: PassageKey): boolean;
  /**
   * Gives messages a share of their neighbours' and their day's scores, and lifts a speaker or date that the query
   * names, as was done for `keyword`. Scores are added and multiplied, so an unrelated passage should be near 0.
   * Returns the best first, and may add neighbours.
   */
  lift(scored: Scored[]): Scored[];
}

/** The merged ranking, in any order. VaultSearch drops what is not eligible, and keeps one note from flooding it. */
export type Rerank = (candidates: Candidates) => Scored[];

/**
 * Does the slow part for a query's words, which come without filters and quotes. The index does not change while the
 * `Rerank` runs, and it may run more than once. With undefined, keywords answer alone. It must not reject.
 * `speakers` waits for the index as long as the search does, and gives the terms that name someone in the chat.
 */
export type Meaning = (words: string, speakers: () => Promise<Set<string>>) => Promise<Rerank | undefined>;
