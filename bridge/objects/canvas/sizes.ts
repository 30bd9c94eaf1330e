// How large a node is when nobody says. The figures are estimates for Obsidian's default theme: 16 px text.
import type { Fields } from '../../documents/canvas.ts';
import { word } from './canvas-file.ts';
import { onGrid, type Size } from './geometry.ts';

const LETTER = 8.5;
const LINE = 24;
const PADDING: Size = { width: 48, height: 32 };
const WIDTHS = [260, 340, 440, 600];
/** A longer text scrolls. */
const TALLEST = 1600;
const HEADING_SCALES = [1.8, 1.6, 1.4, 1.25, 1.15, 1.1];
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/gu;

/** A width that is given is kept, and the height follows from it. */
export function sizeOf(node: Fields, width?: number): Size {
  if (node.type === 'group') return { width: width ?? 340, height: 200 };
  if (node.type !== 'text')
    return { width: width ?? 400, height: /\.(md|pdf|canvas)$/i.test(word(node.file)) ? 400 : 300 };
  const sizes = (width ? [width] : WIDTHS).map((one) => ({ width: one, height: heightOf(word(node.text), one) }));
  return sizes.reduce((chosen, wider) => (chosen.height > chosen.width * 0.6 ? wider : chosen));
}

/** The length of a line of text, such as an edge's label. */
export function lengthOf(line: string): number {
  return (line.length + (line.match(WIDE)?.length ?? 0)) * LETTER;
}

function heightOf(text: string, width: number): number {
  let height = PADDING.height;
  for (const line of text.trim().split('\n', TALLEST / 10)) {
    const scale = HEADING_SCALES[(/^#{1,6}(?= )/.exec(line)?.[0].length ?? 0) - 1];
    const shown = line.slice(0, 20_000).replace(/^#+ |\]\([^()]{0,2000}\)|\[\[[^[\]|]{0,200}\||[*_`[\]]/g, '');
    const room = Math.max(width - PADDING.width - (/^\s*([-*+>]|\d+\.) /.test(line) ? 24 : 0), LETTER);
    // A word that does not fit leaves the end of its line empty.
    const rows = Math.max(1, Math.ceil((lengthOf(shown) * (scale ?? 1) * 1.05) / room));
    height += line.includes('![') ? 240 : rows * LINE * (scale ?? 1) + (scale ? 8 : 0);
  }
  return Math.min(onGrid(height), TALLEST);
}
