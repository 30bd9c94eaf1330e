import { oneLine } from '../../core/text.ts';
import { WIKILINK } from '../../core/wikilink.ts';

/** A table's rule, and the marks that start a quote, a callout or a heading. */
const LINE_MARKS = /^[ |:-]{3,}$|^(?:> ?)+(?:\[![\w-]+\][+-]?)?|^#{1,6} /gm;
const PAIRED_MARKS = /(\*\*|~~|==|`)(?=\S)(.{1,200}?)\1/g;

/** Markdown as one line to skim or to read out, without its commonest marks. It is no parser: what it does not know stays. */
export function plainText(markdown: string): string {
  return oneLine(
    markdown
      .replace(WIKILINK, (_, _embed, inside: string) => inside.slice(inside.indexOf('|') + 1))
      .replace(LINE_MARKS, '')
      .replace(/^\|(.*)\|$/gm, (_, cells: string) => cells.replaceAll('|', '·'))
      .replace(PAIRED_MARKS, '$2'),
  );
}
