/** Where a passage lies in its source, in bytes. The index keeps this and no text. */
export interface Place {
  start: number;
  end: number;
  /** The text of the nearest heading above it. Both are 0 when there is none. */
  headingStart: number;
  headingEnd: number;
  /** The header row of the table that it starts in the middle of. Both are 0 when there is none. */
  headerStart: number;
  headerEnd: number;
}

/** What is indexed of a passage. Words are counted in the body; elsewhere only their presence matters. */
export interface Fields {
  body: string;
  /** What the note is called, a name a line. Only its opening passage has these. */
  names: string;
  /** The passage's heading and tags. */
  topic: string;
  /** What it stands under: the note's names, the outer headings and a table's header row. */
  context: string;
  /** Text that a reader does not see. */
  aside: string;
  /** For the `tag:` filter, a tag a line: a message's, or in an opening passage the whole note's. */
  tags: string;
}

export interface Passage extends Place, Fields {
  /** Whether it stands for its note where no word picks another. */
  isOpening: boolean;
  /** When a message was sent, or the day in a file's name; else 0. */
  time: number;
  /** A message competes on its own; the passages of one note give way to each other. */
  message: { id: string; author: string; isQuestion: boolean; tellsTime: boolean } | undefined;
}

export interface Match extends Place {
  source: string;
  isMessage: boolean;
  score: number;
}

/** The gate. One object has fixed answers for its life. */
export interface Scope {
  maySearch(path: string): boolean;
  /** What else a message's author is called, beside the id. */
  namesOf?(author: string): string[];
}

/** Every passage is made here, so that all have one shape and indexing stays fast. */
export function passageAt(start: number, end: number, body: string): Passage {
  return {
    start,
    end,
    headingStart: 0,
    headingEnd: 0,
    headerStart: 0,
    headerEnd: 0,
    body,
    names: '',
    topic: '',
    context: '',
    aside: '',
    tags: '',
    isOpening: false,
    time: 0,
    message: undefined,
  };
}
