import remarkFrontmatter from 'remark-frontmatter';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { restore } from '../../core/inert.ts';
import { fold } from '../../core/paths.ts';

const parser = unified().use(remarkParse).use(remarkFrontmatter).freeze();

/** Code, in group 1, or else a comment. */
const CODE_OR_COMMENT = /(^(`{3,}|~{3,})[^]*?(?:^\2|$(?![^]))|`[^`\n]{1,1000}`)|%%[^]*?%%/gm;
const BLOCK_ID = /(?:^| )\^[a-z\d-]+$/i;

/**
 * A note as Obsidian's reading view shows it (no properties, comments or block ids), cut in two where the heading or
 * block that `anchor` names begins. With no such place, all of it is `after`.
 */
export function readableNote(note: string, anchor = ''): { before: string; after: string } {
  const body = withoutProperties(note.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
  const lines = restore(body.replace(CODE_OR_COMMENT, '$1')).split('\n');
  const inCode = codeLines(lines);
  const prose = lines.map((line, place) => (inCode[place] ? '' : line.trimEnd()));
  const place = Math.max(0, anchor.startsWith('^') ? findBlock(prose, anchor) : findHeading(prose, anchor));
  const shown = lines.map((line, at) => (inCode[at] || !line.includes('^') ? line : line.replace(BLOCK_ID, '')));
  return { before: shown.slice(0, place).join('\n'), after: shown.slice(place).join('\n') };
}

function withoutProperties(note: string): string {
  // The parser is given only what may be frontmatter: the rest can be too long to parse at once.
  const head = /^---[\t ]*\n(?:[^]*?\n)??---[\t ]*(?:\n|$)/.exec(note)?.[0] ?? '';
  const [first] = parser.parse(head).children;
  return first?.type === 'yaml' ? note.slice(first.position?.end.offset) : note;
}

function codeLines(lines: string[]): boolean[] {
  let fence: string | undefined;
  return lines.map((line) => {
    const wasInCode = fence !== undefined;
    if (fence === undefined) fence = /^(?:`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, 200))?.[0];
    else if (line.startsWith(fence)) fence = undefined;
    return wasInCode;
  });
}

/** `A#B` is the heading B below the heading A. Letter case and punctuation do not count. */
function findHeading(lines: string[], anchor: string): number {
  const words = (text: string) => fold(text).replace(/[\p{P}\p{Sm}\p{Sk}\s]+/gu, '');
  if (anchor === '') return -1;
  const find = (name: string, after: number) =>
    lines.findIndex((line, place) => place > after && /^#{1,6}\s/.test(line) && words(line) === name);
  // A heading may hold a # of its own.
  const whole = find(words(anchor), -1);
  return whole >= 0 ? whole : anchor.split('#').reduce((after, name) => find(words(name), after), -1);
}

/** The id ends a paragraph or a list item, or stands on its own line after a quote, list or table. */
function findBlock(lines: string[], anchor: string): number {
  let place = lines.findIndex((line) => line === anchor || line.endsWith(` ${anchor}`));
  const isOnItsOwn = lines[place] === anchor;
  if (isOnItsOwn) while (lines[place - 1] === '') place--;
  const startsItem = (line = '') => !isOnItsOwn && /^\s*(?:[-*+]|\d+[.)])\s/.test(line);
  while (place > 0 && lines[place - 1] !== '' && !startsItem(lines[place])) place--;
  return place;
}
