import { diffArrays } from 'diff';

/** Puts `insert` in the place of the earlier text from `from` to `to`. */
export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Past these a change is given in coarser pieces, so that a rewrite costs no more than its length. */
const DIFFED_LINES = 400;
const DIFFED_WORDS = 200;
const WORD_CHARACTERS = 60_000;

const LINE = /[^\n]*\n|[^\n]+/g;
/** Scripts that have no spaces go by the character. A number keeps its separators, and an emoji its joiners. */
const WORD =
  /\d+(?:[.,:]\d+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]\p{M}*)+|[ \t]+|\p{RI}{2}|[^](?:\p{M}|\p{EMod}|\u200d\p{ExtPict})*/gu;

/** The edits, in order, that turn `before` into `after`. Each is of whole words. */
export function wordEdits(before: string, after: string): Edit[] {
  let budget = WORD_CHARACTERS;
  const byWords = (edit: Edit) => {
    const cost = edit.to - edit.from + edit.insert.length;
    if (edit.from === edit.to || edit.insert === '' || cost > budget) return [edit];
    budget -= cost;
    return refine(before, edit, WORD, DIFFED_WORDS);
  };
  const byLines = refine(before, { from: 0, to: before.length, insert: after }, LINE, DIFFED_LINES);
  return byLines.map((edit) => withoutSameEnds(before, edit)).flatMap(byWords);
}

function refine(text: string, whole: Edit, token: RegExp, maxEditLength: number): Edit[] {
  const tokens = (part: string): string[] => part.match(token) ?? [];
  const parts = diffArrays(tokens(text.slice(whole.from, whole.to)), tokens(whole.insert), { maxEditLength });
  if (!parts) return [whole];
  const edits: Edit[] = [];
  let place = whole.from;
  for (const { added, removed, value } of parts) {
    const piece = value.join('');
    const to = added ? place : place + piece.length;
    if (added || removed) {
      const insert = added ? piece : '';
      const last = edits.at(-1);
      // Neighbouring words read better as one change than as two with a space between.
      const gap = last && place - last.to <= 1 ? text.slice(last.to, place) : undefined;
      if (last && (gap === '' || gap === ' ')) Object.assign(last, { to, insert: last.insert + gap + insert });
      else edits.push({ from: place, to, insert });
    }
    place = to;
  }
  return edits;
}

/** Leaves out what both sides start and end with, up to white space, so that a small change in a huge line stays small. */
function withoutSameEnds(text: string, { from, to, insert }: Edit): Edit {
  const most = Math.min(to - from, insert.length);
  let start = 0;
  for (let same = 0; same < most && text[from + same] === insert[same]; same++)
    if (insert.charCodeAt(same) <= 32) start = same + 1;
  let end = 0;
  for (let same = 1; same <= most - start && text[to - same] === insert[insert.length - same]; same++)
    if (insert.charCodeAt(insert.length - same) <= 32) end = same;
  return { from: from + start, to: to - end, insert: insert.slice(start, insert.length - end) };
}

/** Text as an editor holds it. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, '');
}

/** Changed text as it is shown: what a reviewer could not see, or what would reorder the rest, is spelt out. */
export function spelt(text: string): string {
  if (/^\s+$/.test(text)) return text.replaceAll('\n', '↵\n');
  return text.replace(
    /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}]|[\u{e0100}-\u{e01ef}]/gu,
    (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`,
  );
}
