// A PDF page is runs of text at positions. This makes lines and paragraphs of them, in reading order.

/** What PDF.js gives of a run. */
export interface Run {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
}

/** Along and across the direction of writing, so that turned text is like any other. `y` grows up the page. */
interface Box {
  angle: number;
  left: number;
  right: number;
  y: number;
  size: number;
}
type Piece = Box & { text: string; isRightToLeft: boolean };
type Line = Box & { pieces: Piece[] };
type Paragraph = Box & { lines: Line[]; bottom: number };

// In font sizes.
const WORD_GAP = 0.15;
const CELL_GAP = 1.5;
const SAME_LINE = 0.6;
const SAME_PARAGRAPH = 1.9;
/** Ordering costs the square of this. A page with more paragraphs is a map or a table, and stays as it was drawn. */
const MOST_ORDERED = 400;

const UNSPACED = String.raw`[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}，：；！？（）]`;
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, 'u');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');

export function pageText(runs: Run[]): string {
  const paragraphs = paragraphsOf(linesOf(runs.filter(({ str }) => str !== '').map(pieceOf)));
  return (paragraphs.length > MOST_ORDERED ? paragraphs : inReadingOrder(paragraphs)).map(paragraphText).join('\n\n');
}

function pieceOf({ str, dir, transform, width, height }: Run): Piece {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const isVertical = dir === 'ttb';
  const turn = Math.atan2(b, a) - (isVertical ? Math.PI / 2 : 0);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  const left = x * cos + y * sin;
  return {
    text: str,
    isRightToLeft: dir === 'rtl',
    angle: Math.round(turn * 10),
    left,
    right: left + Math.abs(isVertical ? height : width),
    y: y * cos - x * sin,
    size: Math.hypot(c, d),
  };
}

function widen(box: Box, { left, right }: Box): void {
  box.left = Math.min(box.left, left);
  box.right = Math.max(box.right, right);
}

function overlaps(a: Box, b: Box): boolean {
  return a.angle === b.angle && a.left < b.right && b.left < a.right;
}

function linesOf(pieces: Piece[]): Line[] {
  const lines: Line[] = [];
  for (const piece of pieces) {
    const line = lines.at(-1);
    if (piece.text.trim() === '') {
      // PDF.js makes a space as wide as the gap that it fills, which would hide the gap.
      const last = line?.pieces.at(-1);
      if (last && !last.isRightToLeft) last.text += ' ';
    } else if (
      line?.angle === piece.angle &&
      Math.abs(line.y - piece.y) < SAME_LINE * Math.max(line.size, piece.size)
    ) {
      // Bold is sometimes the same text drawn twice.
      const last = line.pieces.at(-1);
      if (last?.text.trim() === piece.text && Math.abs(last.left - piece.left) < 0.1 * piece.size) continue;
      line.pieces.push(piece);
      widen(line, piece);
      if (piece.size > line.size) [line.y, line.size] = [piece.y, piece.size];
    } else lines.push({ ...piece, pieces: [piece] });
  }
  return lines;
}

function paragraphsOf(lines: Line[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const line of lines) {
    const paragraph = paragraphs.at(-1);
    const drop = (paragraph?.bottom ?? 0) - line.y;
    if (
      paragraph &&
      overlaps(paragraph, line) &&
      drop > 0 &&
      drop < SAME_PARAGRAPH * Math.min(line.size, paragraph.size)
    ) {
      paragraph.lines.push(line);
      paragraph.bottom = line.y;
      widen(paragraph, line);
    } else paragraphs.push({ ...line, lines: [line], bottom: line.y });
  }
  return paragraphs;
}

/** Programs mostly draw in reading order, columns too. So that order holds, but none comes before one right above it. */
function inReadingOrder(paragraphs: Paragraph[]): Paragraph[] {
  const isAbove = (a: Paragraph, b: Paragraph) => a.bottom > b.y && overlaps(a, b);
  const waiting = new Map(paragraphs.map((one) => [one, paragraphs.filter((other) => isAbove(other, one)).length]));
  return paragraphs.flatMap(() => {
    const [next] = [...waiting].find(([, above]) => above === 0) ?? [];
    if (!next) return [];
    waiting.delete(next);
    for (const [other, above] of waiting) if (isAbove(next, other)) waiting.set(other, above - 1);
    return next;
  });
}

function paragraphText({ lines, right }: Paragraph): string {
  const texts = lines.map(lineText);
  return texts.reduce((text, next, at) => {
    const before = lines[at - 1];
    // Where a script has no spaces, a full line may end in the middle of a word.
    const isWrapped = before && right - before.right < 2 * before.size && !texts[at - 1]?.includes('\t');
    const runsOn = isWrapped && ENDS_UNSPACED.test(texts[at - 1]?.slice(-2) ?? '') && STARTS_UNSPACED.test(next);
    return text + (runsOn ? '' : '\n') + next;
  });
}

function lineText({ pieces, size }: Line): string {
  const weight = pieces.reduce(
    (sum, { text, isRightToLeft }) => sum + (isRightToLeft ? text.length : /\p{L}/u.test(text) ? -text.length : 0),
    0,
  );
  const ordered = weight > 0 ? pieces.toSorted((a, b) => b.right - a.right) : pieces;
  const texts = ordered.map(({ text, left, right }, at) => {
    const next = ordered[at + 1];
    const gap = next ? Math.max(next.left - right, left - next.right) / size : 0;
    return gap > CELL_GAP ? `${text.trimEnd()}\t` : gap > WORD_GAP ? `${text} ` : text;
  });
  return texts.join('').replace(/ {2,}/g, ' ').trim();
}
