import { baseName, withoutMd } from './paths.ts';

export interface Wikilink {
  /** A path or a bare name, as written. Empty for a link within one note. */
  target: string;
  /** A heading, or `^` and a block id; without the `#`. */
  anchor?: string;
  label?: string;
}

/** Matches `[[…]]` and `![[…]]`. Group 1 is the `!`, group 2 the inside. */
export const WIKILINK = /(!?)\[\[([^[\]\r\n]{1,1000})\]\]/g;

/** Splits the inside of a wikilink. In a table the pipe is written `\|`. */
export function parseWikilink(inside: string): Wikilink {
  const [place = '', ...label] = inside.split(/\\?\|/);
  const [target = '', ...anchor] = place.split('#');
  return {
    target: target.trim(),
    anchor: anchor.join('#').trim() || undefined,
    label: label.join('|').trim() || undefined,
  };
}

/** A link that opens this very file in Obsidian, whatever other files share its name. */
export function linkTo(path: string, anchor?: string): string {
  const target = withoutMd(path);
  const isBlock = anchor !== undefined && /^\^[\w-]+$/.test(anchor);
  // Obsidian matches headings with these characters read as spaces.
  const place = isBlock ? anchor : anchor?.replace(/(?:[#|^:\\[\]\s]|%%)+/g, ' ').trim();
  const label = place && !isBlock && place !== baseName(target) ? `${baseName(target)} › ${place}` : baseName(target);
  const full = place ? `${target}#${place}` : target;
  return target.includes('/') ? `[[${full}|${label}]]` : `[[${full}]]`;
}
