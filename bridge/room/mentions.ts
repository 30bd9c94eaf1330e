import { outsideCode } from '../../core/code-spans.ts';
import { fold } from '../../core/paths.ts';

/** Scripts that put no space after a name. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORD = /[\p{L}\p{M}\p{N}]/u;
const WEB_ADDRESS = /https?:\/\/[!-(*-;=?-~]+/g;

export interface Named {
  id: string;
  name: string;
  fault?: string;
}

/** Those whom `text` @-mentions, by id or name. An e-mail address, a web address or code is no mention. */
export function mentionsIn<T extends Named>(text: string, everyone: readonly T[]): T[] {
  if (!/[@＠]/.test(text)) return [];
  const prose = fold(outsideCode(text)).replace(WEB_ADDRESS, ' ').replaceAll('＠', '@').replaceAll('\u00a0', ' ');
  // The longest name wins, so that `@Ada Lee` does not also call Ada; and of a note and its broken copy, the note.
  const names = everyone
    .flatMap((one) => [one.id, one.name].map((name) => ({ one, name: fold(name) })))
    .sort((a, b) => b.name.length - a.name.length || Number(!b.one.fault) - Number(!a.one.fault));
  const found = new Set<T>();
  let lastEnd: number | undefined;
  for (let at = prose.indexOf('@'); at >= 0; at = prose.indexOf('@', at + 1)) {
    // A slash belongs to an address, except in `@Ada/@Scout`.
    if (continuesWord(prose, at - 1, -1) || (prose[at - 1] === '/' && lastEnd !== at - 1)) continue;
    const match = names.find(({ name }) => {
      const end = at + 1 + name.length;
      if (!prose.startsWith(name, at + 1)) return false;
      const isEmail = WORD.test(prose[at - 1] ?? '') && /^\.[a-z]/.test(prose.slice(end, end + 2));
      return !isEmail && !continuesWord(prose, prose[end] === '-' ? end + 1 : end, 1);
    });
    if (!match) continue;
    found.add(match.one);
    lastEnd = at + 1 + match.name.length;
  }
  return [...found];
}

/** Underscores join words, but at a word's edge they are emphasis. */
function continuesWord(prose: string, from: number, step: 1 | -1): boolean {
  let at = from;
  while (prose[at] === '_') at += step;
  const character = prose[at] ?? '';
  return WORD.test(character) && !UNSPACED.test(character);
}
