/** Where a passage lies in its source, in bytes. The index keeps this and no text. */
export interface Place {
  start: number;
  end: number;
  /** The text of the nearest heading above it. Both are 0 when there is none. */
  headingStart: number;
  headingEnd: number;
  /** A message competes on its own; the passages of one note give way to each other. */
  isMessage: boolean;
}

/** What is indexed of a passage. Words are counted in the body; elsewhere only their presence matters. */
export interface Fields {
  body: string;
  /** What the note is called, a name a line. Only its opening passage has these. */
  names?: string;
  /** The passage's heading and tags. */
  topic?: string;
  /** What it stands under: the note's names and the outer headings. */
  context?: string;
  /** Text that a reader does not see. */
  aside?: string;
}

export interface Passage extends Place, Fields {}

export interface Match extends Place {
  source: string;
  score: number;
}

/** The gate. One object has fixed answers for its life. */
export interface Scope {
  maySearch(path: string): boolean;
}

/**
 * Best first. Ties never depend on the order of indexing: the shorter path wins, so an original beats its conflicted
 * copy, then the later day and message, or the earlier passage.
 */
export function byRank(a: Match, b: Match): number {
  if (a.score !== b.score) return b.score - a.score;
  if (a.source !== b.source) return a.source.length - b.source.length || (a.source < b.source ? 1 : -1);
  return a.isMessage ? b.start - a.start : a.start - b.start;
}
