import { baseName, fold, isNote, withoutMd } from '../../core/paths.ts';
import { parseWikilink, WIKILINK } from '../../core/wikilink.ts';
import { mapProse } from '../../core/code-spans.ts';

/** How far back a link's line is searched for the start of a table row. */
const ROW_LENGTH = 2000;

export interface Citable {
  /** Every file that a link's target could open. */
  resolve(target: string): string[];
  mayCite(path: string): boolean;
  /** Whether the file has this heading or `^block`. */
  hasAnchor(path: string, anchor: string): boolean;
  /** The files that the turn met, the likeliest to be cited first. */
  met: string[];
}

/**
 * Makes each wikilink in a reply open the file that was meant. Where files share a name the link gets the path, and a heading that is not there is dropped. One
 * that opens nothing becomes code, since a click on it would make an empty note.
 */
export function mendCitations(reply: string, files: Citable): string {
  return mapProse(reply, (prose) =>
    prose.replace(WIKILINK, (whole, embed: string, inside: string, at: number) => {
      const { target, anchor, label } = parseWikilink(inside);
      const named = files.resolve(target);
      const path = fileMeant(target, named, files);
      if (path === undefined) return `\`${whole}\``;
      const isAnchored = anchor !== undefined && files.hasAnchor(path, anchor);
      if (named.length === 1 && named[0] === path && (isAnchored || anchor === undefined)) return whole;
      const isInTable = /^[\t >]*\|/.test(prose.slice(Math.max(0, at - ROW_LENGTH), at).replace(/^[^]*\n/, ''));
      const place = withoutMd(path) + (isAnchored ? `#${anchor}` : '');
      return `${embed}[[${place}${isInTable ? '\\|' : '|'}${label ?? baseName(target)}]]`;
    }),
  );
}

function fileMeant(target: string, named: string[], files: Citable): string | undefined {
  const met = files.met.filter((path) => files.mayCite(path));
  const citable = named.filter((path) => files.mayCite(path));
  const nameOf = (path: string) => fold(withoutMd(baseName(path)));
  // A model shortens a path to the name, or gets the folder wrong. It then means the file of that name that it saw.
  const isLoose = !target.includes('/') || named.length === 0;
  return (
    met.find((path) => citable.includes(path)) ??
    met.find((path) => isLoose && nameOf(path) === nameOf(target)) ??
    (citable.length === 1 ? citable[0] : undefined)
  );
}

/** `hasAnchor` over notes that `read` gives, each read once. Obsidian matches a heading by its words. */
export function anchorFinder(read: (path: string) => string): Citable['hasAnchor'] {
  const words = (text: string) => fold(text).replace(/[^\p{L}\p{N}]+/gu, '');
  const known = new Map<string, Set<string>>();
  return (path, anchor) => {
    if (!isNote(path)) return true;
    const anchors =
      known.get(path) ??
      new Set(
        [...read(path).matchAll(/^#{1,6}[\t ](.*)|^(.+)\r?\n(?:=+|-+)\r?$|(\^[\w-]+)[\t ]*$/gm)].map(
          ([, heading, underlined, block]) => block ?? words(heading ?? underlined ?? ''),
        ),
      );
    known.set(path, anchors);
    return anchors.has(anchor.startsWith('^') ? anchor : words(anchor.split('#').at(-1) ?? ''));
  };
}
