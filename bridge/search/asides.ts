import type { Range } from './sections.ts';

// Code comes first, because nothing inside it is hidden. Whatever is opened is matched up to the end of the text if
// need be, so that no stretch is searched twice.
const CODE = /(`{3,20}|~{3,20})[^]*?(?:\1|$)|`[^`\n]*`?/;
const HIDDEN =
  /(%%[^]*?(?:%%|$)|<!--[^]*?(?:-->|$)|\((?<=\]\()[^\t\n ()]*(?: "[^\n"]{0,200}")?\)|<\/?[a-z][a-z\d]*(?: [^<>\n]*)?\/?>)/;
const SYNTAX = new RegExp(`${CODE.source}|${HIDDEN.source}`, 'g');

/**
 * What a reader of one section does not see: comments, link addresses and HTML tags. Templates and clipped pages are
 * full of these, so their words can be found but weigh little. Like sections.ts, it works on bytes read as Latin-1.
 */
export class Asides {
  readonly #raw: string;
  readonly #ranges: Range[] = [];
  #next = 0;

  constructor(raw: string, section: Range) {
    this.#raw = raw;
    const text = raw.slice(section.start, section.end);
    SYNTAX.lastIndex = 0;
    for (let match; (match = SYNTAX.exec(text));) {
      const hidden = match[2];
      // A comment that is never closed hides nothing.
      if (hidden === undefined || (SYNTAX.lastIndex === text.length && !/(?:.%%|[)>])$/s.test(hidden.slice(-3))))
        continue;
      this.#ranges.push({ start: section.start + match.index, end: section.start + SYNTAX.lastIndex });
    }
  }

  /** Parts the next piece of the section into what is shown and what is not. */
  split(piece: Range): { shown: string; aside: string } {
    let shown = '';
    let aside = '';
    let at = piece.start;
    for (let range; (range = this.#ranges[this.#next]) && range.start < piece.end; this.#next++) {
      const start = Math.max(range.start, at);
      shown += `${this.#raw.slice(at, start)} `;
      at = Math.max(start, Math.min(range.end, piece.end));
      aside += `${this.#raw.slice(start, at)} `;
      if (range.end > piece.end) break;
    }
    return { shown: shown + this.#raw.slice(at, piece.end), aside };
  }
}
