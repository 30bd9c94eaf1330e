// Rewriting the links of one note or canvas. Only a link's target changes: its heading, alias and title stay.
import { mapProse } from '../../../core/code-spans.ts';
import { decodePercents, encodePath, parseNoteUrl, parseWikilink } from '../../../core/wikilink.ts';
import { LINK } from '../../notes/links.ts';
import { startOfBody } from './lines.ts';

/** Gives a link's new target, or undefined to leave it. */
export type Retarget = (target: string, kind: 'wikilink' | 'markdown') => string | undefined;

const CANVAS_FIELD = /("(file|background|text)"\s*:\s*)("[^"\\]*(?:\\.[^"\\]*)*")/g;

export function relinkNote(text: string, retarget: Retarget, { keepProperties = false } = {}): string {
  const body = startOfBody(text);
  const prose = mapProse(text.slice(body), (part) => '\0'.repeat(part.length));
  const isLink = (start: number, end: number) =>
    start < body ? !keepProperties : prose[start - body] === '\0' && prose[end - body - 1] === '\0';

  return text.replace(LINK, (link, inside?: string, bracketed?: string, bare?: string, at = 0) => {
    const start = Number(at);
    if (!isLink(start, start + link.length)) return link;
    /** Puts `fresh` in the place of `old`, which is the first of its kind after the link's opening. */
    const swap = (old: string, fresh?: string) =>
      fresh === undefined ? link : link.slice(0, 2) + link.slice(2).replace(old, () => fresh);

    if (inside !== undefined) {
      const { target } = parseWikilink(inside);
      if (target === '') return link;
      // YAML doubles an apostrophe between single quotes.
      if (start >= body || text[start - 1] !== "'") return swap(target, retarget(target, 'wikilink'));
      return swap(target, retarget(target.replaceAll("''", "'"), 'wikilink')?.replaceAll("'", "''"));
    }
    const [address = ''] = (bracketed ?? bare ?? '').split('#');
    const fresh = address !== '' && parseNoteUrl(address) ? retarget(decodePercents(address), 'markdown') : undefined;
    const isRaw = bracketed !== undefined && decodePercents(address) === address && !/[%#<>]/.test(fresh ?? '');
    return swap(address, fresh === undefined || isRaw ? fresh : encodePath(fresh));
  });
}

/** File cards and backgrounds hold a path from the vault; text cards hold Markdown. The JSON's layout stays. */
export function relinkCanvas(json: string, retarget: Retarget, movedPath: (path: string) => string): string {
  return json.replace(CANVAS_FIELD, (field, start: string, key: string, quoted: string) => {
    const old = stringIn(quoted);
    if (old === undefined) return field;
    const fresh = key === 'text' ? relinkNote(old, retarget) : movedPath(old);
    return fresh === old ? field : start + JSON.stringify(fresh);
  });
}

function stringIn(quoted: string): string | undefined {
  try {
    return String(JSON.parse(quoted));
  } catch {
    return undefined;
  }
}
