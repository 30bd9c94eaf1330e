import { baseName, fold, withoutMd } from '../../core/paths.ts';
import { parseWikilink, WIKILINK } from '../../core/wikilink.ts';
import { mapProse } from './code-spans.ts';

/** How far back a link's line is searched for the start of a table row. */
const ROW_LENGTH = 2000;

export interface Citable {
  /** Every file that a link's target could open. */
  resolve(target: string): string[];
  mayCite(path: string): boolean;
  /** The files that the turn met, the likeliest to be cited first. */
  met: string[];
}

/**
 * Makes each wikilink in a reply open the file that was meant. Where files share a name the link gets the path. One
 * that opens nothing becomes code, since a click on it would make an empty note.
 */
export function mendCitations(reply: string, files: Citable): string {
  return mapProse(reply, (prose) =>
    prose.replace(WIKILINK, (whole, embed: string, inside: string, at: number) => {
      const { target, anchor, label } = parseWikilink(inside);
      const named = files.resolve(target);
      const path = fileMeant(target, named, files);
      if (path === undefined) return `\`${whole}\``;
      if (named.length === 1 && named[0] === path) return whole;
      const isInTable = /^[\t >]*\|/.test(prose.slice(Math.max(0, at - ROW_LENGTH), at).replace(/^[^]*\n/, ''));
      const place = withoutMd(path) + (anchor === undefined ? '' : `#${anchor}`);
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
