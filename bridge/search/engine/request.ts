import type { Rerank } from '../rerank.ts';
import type { PassageTable } from './passage-table.ts';
import type { Scope } from './passage.ts';
import type { Postings } from './postings.ts';
import type { Scores } from './scores.ts';
import type { Vocabulary } from './vocabulary.ts';
import type { WordOrder } from './word-order.ts';

/** How a query is to be answered. */
export interface Request {
  limit: number;
  /** The most passages that one note may give. */
  perNote: number;
  scope: Scope;
  /** Whether a query that has only stop words looks for those. */
  acceptsStopWords: boolean;
  /** Whether a word that finds nothing is taken for a typo or a beginning. */
  guesses: boolean;
  /** The id of a message to treat as not there. */
  except?: string;
  /** A source that is only partly indexed, and gives no matches. */
  unfinished?: string;
  /** When a source was last changed, for date filters. */
  changedAt?(source: string): number | undefined;
  rerank?: Rerank;
}

/** All that the engine holds. */
export interface Stores {
  table: PassageTable;
  vocabulary: Vocabulary;
  postings: Postings;
  /** Words that a reader does not see. Templates put them in every note, so they are kept out of the way. */
  asides: Postings;
  order: WordOrder;
  scores: Scores;
}
