import { diffArrays } from 'diff';

/** Two texts that differ in more words than this are not merged. */
const MOST_EDITS = 2000;

/** A figure such as `1,240.50` is one word, so that no merge makes a third figure out of two. */
const WORDS = /\s+|[^\s|]+|\|/g;
const CSV_WORDS = /"(?:[^"]|"")*"|[^\s,;"]+|[^]/g;

interface Edit {
  from: number;
  to: number;
  text: string;
}

/** `base` with what `ours` and `theirs` each did to it. Undefined when they changed the same or touching words. */
export function mergeWords(base: string, ours: string, theirs: string, path: string): string | undefined {
  const pattern = /\.[ct]sv$/i.test(path) ? CSV_WORDS : WORDS;
  const wordsOf = (text: string) => text.replaceAll('\r\n', '\n').match(pattern) ?? [];
  const words = wordsOf(base);
  const [one, other] = [editsOf(words, wordsOf(ours)), editsOf(words, wordsOf(theirs))];
  if (!one || !other) return undefined;
  let merged = '';
  let last: Edit | undefined;
  for (const edit of [...one, ...other].sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (last?.from === edit.from && last.to === edit.to && last.text === edit.text) continue;
    if (last && edit.from <= last.to) return undefined;
    merged += words.slice(last?.to ?? 0, edit.from).join('') + edit.text;
    last = edit;
  }
  merged += words.slice(last?.to ?? 0).join('');
  return ours.includes('\r\n') ? merged.replaceAll('\n', '\r\n') : merged;
}

function editsOf(base: string[], changed: string[]): Edit[] | undefined {
  const steps = diffArrays(base, changed, { maxEditLength: MOST_EDITS });
  if (!steps) return undefined;
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of steps) {
    const from = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const edit = last?.to === from ? last : { from, to: from, text: '' };
    if (edit !== last) edits.push(edit);
    edit.to = at;
    if (added) edit.text += value.join('');
  }
  return edits;
}
