// Undoes what typesetting did to words, so that they are found as people type them.

/** Ligatures, Arabic letter shapes, and the radicals that fonts put in place of the Chinese characters they resemble. */
const SHAPES = /[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]/g;
/** TeX draws an accent and then its letter. */
const LOOSE_ACCENT = /([¨´ˆ˜])([aeiouıAEIOU])|(˜)([nN])/g;
const ACCENTS: Partial<Record<string, string>> = { '¨': '\u0308', '´': '\u0301', ˆ: '\u0302', '˜': '\u0303' };
/** The row of dots in a table of contents. */
const LEADER = /\.(?: ?\.){5,}/g;
/** It starts at the hyphen, which is rare, and looks back for the word. */
const BROKEN = /[-‐](?<=([\p{L}\p{M}]{2,60}).)\n(?=(\p{L}[\p{L}\p{M}]*))/gu;
const WORD = /[\p{L}\p{M}]+(?:[-‐]\n?[\p{L}\p{M}]+)*/gu;
/** With this many different words, a document that splits words would show one of them whole too. */
const ENOUGH_WORDS = 500;

export function mendWords(pages: string[]): string[] {
  const plain = pages.map((text) =>
    text
      .replace(SHAPES, (shape) => shape.normalize('NFKC'))
      .replace(/ſt/g, 'st')
      .replace(LEADER, '…')
      .replace(LOOSE_ACCENT, ([accent = '', letter = '']) => (letter.replace('ı', 'i') + ACCENTS[accent]).normalize())
      .replace(/\u00ad\n?|[^\P{Cc}\n\t]/gu, ''),
  );
  const breaks = plain.flatMap((text) => [...text.matchAll(BROKEN)].map(([, start = '', end = '']) => start + end));
  if (breaks.length === 0) return plain;

  // A hyphen at a line's end may belong to the word. The rest of the document is the only dictionary at hand.
  const words = wordsOf(plain);
  const isUsed = (word: string) => words.has(word.toLowerCase());
  const neverSplitsWords = words.size >= ENOUGH_WORDS && !breaks.some(isUsed);
  return plain.map((text) =>
    text.replace(BROKEN, (_, start: string, end: string) => {
      if (isUsed(start + end)) return '';
      if (/\p{Ll}$/u.test(start) && /^\P{Ll}/u.test(end)) return '-';
      const isCompound = isUsed(`${start}-${end}`) || (end.length > 2 && isUsed(start) && isUsed(end));
      return isCompound || neverSplitsWords ? '-' : '';
    }),
  );
}

/** A word that a line's end breaks counts as one, so that its halves do not pass for words. */
function wordsOf(pages: string[]): Set<string> {
  const words = new Set<string>();
  for (const text of pages) for (const word of text.toLowerCase().match(WORD) ?? []) words.add(word);
  return words;
}
