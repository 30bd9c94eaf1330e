// These functions read UTF-8 bytes as Latin-1 text. Markdown's syntax is all ASCII, so it is found as usual, and each
// offset is a byte's: a hit can later be read from the file without the rest. `\s` and `trim` must not be used on such
// text, since they take the byte A0 for a space.

export interface Range {
  start: number;
  end: number;
}

/** The text between one heading or rule and the next. */
export interface Section extends Range {
  /** The text of its heading, last, and of those above it. */
  headings: Range[];
}

const PASSAGE_BYTES = 1200;
/** A longer line is prose that happens to start with `#`. */
const HEADING_BYTES = 500;
/** The level of a rule: below every heading's. */
const RULE = 7;

const STRUCTURE =
  /^(?: {0,3}(#{1,6})[\t ]+(?=[^\t\r\n ])|(?:[\t >]|[-*+] ){0,40}(```+|~~~+)| {0,3}(==+|--+|\*\*\*+|___+)(?=[\t ]*$))(.*)/gm;

/** Where to end a passage, best first: at a paragraph, line, sentence (also with 。) or word. */
const BREAKS = [
  ['\n\n', '\n\r\n'],
  ['\n', '\r'],
  ['. ', '\xe3\x80\x82'],
  [' ', '\t', ','],
];

/**
 * Splits Markdown at its headings, and at rules such as the `---` between slides. A heading with nothing under it is
 * its own text, so that it can be found.
 */
export function* sectionsOf(raw: string, from: number): Generator<Section> {
  let trail: (Range & { level: number })[] = [];
  let start = from;
  let isBare = false;
  for (const { line, text, level } of dividersOf(raw, from)) {
    const body = trimmed(raw, start, line.start);
    const own = trail.at(-1);
    if (body.start < body.end) {
      isBare = false;
      yield { start: body.start, end: body.end, headings: trail };
    } else if (own && isBare && level <= own.level) yield { start: own.start, end: own.end, headings: trail };
    start = line.end;
    if (level === RULE) continue;
    trail = trail.filter((outer) => outer.level < level);
    trail.push({ start: text.start, end: text.end, level });
    isBare = true;
  }
}

/** Headings and rules, and at last the end of the text, with the level 0. */
function* dividersOf(raw: string, from: number): Generator<{ line: Range; text: Range; level: number }> {
  let openFence: string | undefined;
  let previousEnd = from;
  for (const { 0: whole, 1: hashes, 2: fence, 3: underline, 4: rest = '', index } of raw
    .slice(from)
    .matchAll(STRUCTURE)) {
    const start = from + index;
    const end = start + whole.length;
    if (openFence !== undefined) {
      if (fence?.startsWith(openFence) && /^[\t ]*$/.test(rest)) openFence = undefined;
    } else if (fence !== undefined) {
      if (!rest.includes('`')) openFence = fence;
    } else if (hashes !== undefined && rest.length <= HEADING_BYTES) {
      const textStart = end - rest.length;
      const text = trimmed(raw, textStart, textStart + rest.replace(/[\t ]#+[\t ]*$/, '').length);
      yield { line: { start, end }, text, level: hashes.length };
    } else if (underline !== undefined) {
      // An underlined heading is one line that stands apart from what is above it.
      const above = raw.slice(Math.max(previousEnd, start - HEADING_BYTES), start);
      const title = /(?:^\r?\n?|\n\r?\n)(?![-*+>|#\t ]|\d+\. )(.+\r?\n)$/.exec(above)?.[1];
      if (title !== undefined && /[=-]/.test(underline) && title.length < HEADING_BYTES - 4) {
        const line = { start: start - title.length, end };
        yield { line, text: trimmed(raw, line.start, start), level: underline.startsWith('=') ? 1 : 2 };
      } else if (/^[-*_]{3}/.test(underline)) yield { line: { start, end }, text: { start, end }, level: RULE };
    }
    previousEnd = end;
  }
  const last = { start: raw.length, end: raw.length };
  yield { line: last, text: last, level: 0 };
}

/** Cuts a range into pieces short enough to show as hits. */
export function* piecesOf(raw: string, range: Range): Generator<Range> {
  for (let { start } = range; start < range.end;) {
    const left = range.end - start;
    // Near the end, two even pieces read better than a full one and a scrap.
    const most = Math.min(PASSAGE_BYTES, Math.ceil(left * 0.66));
    const end = left <= PASSAGE_BYTES ? range.end : breakBetween(raw, start + (most >> 1), start + most);
    const piece = trimmed(raw, start, end);
    if (piece.start < piece.end) yield piece;
    start = end;
  }
}

function breakBetween(raw: string, earliest: number, latest: number): number {
  const stretch = raw.slice(earliest, latest);
  for (const marks of BREAKS) {
    const after = Math.max(
      ...marks.map((mark) => (stretch.includes(mark) ? stretch.lastIndexOf(mark) + mark.length : 0)),
    );
    if (after > 0) return earliest + after;
  }
  let end = latest;
  // Not inside a character.
  while (end > latest - 3 && (raw.charCodeAt(end) & 0xc0) === 0x80) end--;
  return end;
}

function trimmed(raw: string, start: number, end: number): Range {
  while (start < end && raw.charCodeAt(start) <= 32) start++;
  while (start < end && raw.charCodeAt(end - 1) <= 32) end--;
  return { start, end };
}
