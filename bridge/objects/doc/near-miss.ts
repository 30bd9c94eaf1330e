import { fold } from '../../../core/paths.ts';
import { head } from '../../../core/text.ts';
import { endOfLine, lineNumber, startOfLine, withLf } from './lines.ts';

/** In scripts without spaces, each character counts as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]{1,5}/gu;
const CONTEXT = 60;
const SHOWN = 2000;

/** Tells an agent whose quotation is not in the note which passage has most of its words, if one has half. */
export function nearMiss(text: string, sought: string): string {
  const words = sought.match(WORD)?.map(fold) ?? [];
  const lacking = new Map<string, number>();
  for (const word of words) lacking.set(word, (lacking.get(word) ?? 0) + 1);

  // A window of as many words as were sought slides over the note.
  const window: { word: string; start: number }[] = [];
  let [seen, shared] = [0, 0];
  let best = { shared: 0, start: 0, end: 0 };
  for (const { 0: found, index } of words.length > 0 ? text.matchAll(WORD) : []) {
    const leaving = window[seen % words.length];
    const wasLacking = leaving && lacking.get(leaving.word);
    if (leaving && wasLacking !== undefined) {
      lacking.set(leaving.word, wasLacking + 1);
      if (wasLacking >= 0) shared--;
    }
    const word = fold(found);
    window[seen++ % words.length] = { word, start: index };
    const isLacking = lacking.get(word);
    if (isLacking === undefined) continue;
    lacking.set(word, isLacking - 1);
    if (isLacking > 0) shared++;
    if (shared <= best.shared) continue;
    let first = Math.max(0, seen - words.length);
    while (!lacking.has(window[first % words.length]?.word ?? word)) first++;
    best = { shared, start: window[first % words.length]?.start ?? index, end: index + found.length };
  }
  if (best.shared === 0 || best.shared * 2 < words.length) return 'Read it again, and copy the text exactly.';

  const from = Math.max(startOfLine(text, best.start), best.start - CONTEXT);
  const to = Math.min(endOfLine(text, best.end), best.end + CONTEXT);
  const passage = JSON.stringify(head(withLf(text.slice(from, to)), SHOWN).toWellFormed());
  return `The closest is at line ${lineNumber(text, best.start)}: ${passage}. Copy it exactly.`;
}
