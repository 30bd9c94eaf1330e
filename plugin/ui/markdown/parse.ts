import type { Root } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { WIKILINK } from '../../../core/wikilink.ts';

const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false }).freeze();

/** A wikilink that is neither escaped nor the text of a Markdown link, or a character that would pass for a stand-in. */
const HELD = new RegExp(`\\\\[^\\uE000]|${WIKILINK.source}(?!\\(https?:)|\\uE000`, 'g');
const STAND_IN = /\uE000(\d+)\uE001/;

export interface Parsed {
  root: Root;
  /** Splits a string of the tree: text at the even places, and what was held back at the odd ones. */
  split: (value: string) => string[];
}

/**
 * Wikilinks are held back from the parser, which would read the `_` and `*` in a note's name as emphasis and, in a
 * table, the `|` before a label as the end of the cell.
 */
export function parseMarkdown(text: string): Parsed {
  const held: string[] = [];
  const source = text.replace(HELD, (match) =>
    match.startsWith('\\') || match.includes('`') ? match : `\uE000${held.push(match) - 1}\uE001`,
  );
  return {
    root: parser.parse(source),
    split: (value) => value.split(STAND_IN).map((part, place) => (place % 2 ? (held[Number(part)] ?? '') : part)),
  };
}

/** The link reference definitions in `text`, by lower-case label. A piece needs those that stand in other pieces. */
export function definitionsIn(text: string): [label: string, line: string][] {
  return [...text.matchAll(/^\[([^[\]^\n]{1,100})\]:[\t ]+(?:https?|mailto):\S{1,2000}/gm)].map(
    ([line, label = '']) => [label.toLowerCase(), line],
  );
}

/** `text` after the definitions that it uses. */
export function withDefinitions(text: string, definitions: ReadonlyMap<string, string>): string {
  if (definitions.size === 0) return text;
  const labels = new Set(text.toLowerCase().match(/\[[^[\]\n]{1,100}\]/g));
  const lines = [...labels].flatMap((label) => definitions.get(label.slice(1, -1)) ?? []);
  return lines.length > 0 ? `${lines.slice(0, 100).join('\n')}\n\n${text}` : text;
}
