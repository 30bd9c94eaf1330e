// How text becomes terms. A change here changes the index: raise VERSION in ../snapshot.ts.
import { stemmer as stemEnglish } from '@orama/stemmers/english';
import { stemmer as stemRussian } from '@orama/stemmers/russian';
import { stopwords } from '@orama/stopwords/english';
import { PLAIN_FORMS } from './irregular.ts';

/** Starts a stop word's term, which keeps `us` apart from the stem of `used`. */
const STOP = '~';
const STOP_WORDS = new Set([...stopwords, 'a', ...'的了是在和我你他她它吗呢']);
// Also a month.
STOP_WORDS.delete('may');

const LONGEST_TERM = 64;
const LONGEST_TAG = 500;

/** Scripts indexed by pairs of characters, which finds a word wherever a dictionary would have cut. */
const PAIRED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
/** Other scripts without spaces. */
const SEGMENTED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?:(?![${PAIRED}${SEGMENTED}])[\p{L}\p{M}\p{N}])`;
// The bounds matter: Intl.Segmenter's time grows faster than its input.
const WORD = new RegExp(
  String.raw`([${PAIRED}]{1,500})|([${SEGMENTED}]{1,500})|(${LETTER}{1,500})('(?:s|t|d|m|ll|re|ve)(?!${LETTER}))?|\p{Emoji_Presentation}`,
  'gu',
);
const STANDS_ALONE = /[\p{sc=Han}\p{sc=Hangul}]/u;

/** Invisible characters, our defusing mark among them, and accents. The breve of й makes a letter of its own. */
const IGNORED = /\p{Default_Ignorable_Code_Point}|(?!(?<=и)\u0306)[\u0300-\u036f]|(?=\p{Mn})[\u0591-\u0670]|\u0640/gu;
/** Normalising sorts a letter's marks, in quadratic time. No writing has this many. */
const PILED_MARKS = /([\p{M}\p{Grapheme_Extend}]{30})[\p{M}\p{Grapheme_Extend}]+/gu;
const SPELLINGS = new Map(
  Object.entries({ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ', '’': "'" }),
);
const RESPELLED = new RegExp(`[${[...SPELLINGS.keys()].join('')}]`, 'g');

/** It is written as part of its noun, also after "and", "with", "like" and "for". */
const ARABIC_ARTICLE = /^(?:[وفبك]?ال|لل)(?=..)/;

let segmenter: Intl.Segmenter | undefined;

export function isStopTerm(term: string): boolean {
  return term.startsWith(STOP);
}

/** The term under which a tag is found by the `tag:` filter, and by no word. */
export function tagTerm(tag: string): string {
  return `#${plain(tag).slice(0, LONGEST_TAG)}`;
}

/** The terms under which `text` is indexed, in order, repeats included. */
export function termsOf(text: string): string[] {
  return /^[a-z\d]{1,500}$/i.test(text) ? [termOf(text.toLowerCase())] : split(text, false);
}

/** The first `count` of `termsOf`, at a cost that does not grow with the text. */
export function leadingTermsOf(text: string, count: number): string[] {
  return termsOf(text.slice(0, count * 20)).slice(0, count);
}

/** The distinct terms that a query looks for. A single Chinese character counts only where it is a word. */
export function queryTermsOf(query: string): string[] {
  return [...new Set(split([...new Set(query.split(/[\t\n\r ]+/))].join(' '), true))];
}

/** The words of `text` before `termOf`, in the scripts where a word has a beginning and can be misspelt. */
export function spacedWordsOf(text: string): string[] {
  return [...plain(text).matchAll(WORD)].flatMap(([, , segmented, word]) =>
    segmented ? segment(segmented) : (word ?? []),
  );
}

function split(text: string, isQuery: boolean): string[] {
  if (/^[ -&(-~]*$/.test(text))
    return (
      text
        .toLowerCase()
        .match(/[a-z\d]{1,500}/g)
        ?.map(termOf) ?? []
    );
  const terms: string[] = [];
  for (const [whole, paired, segmented, word, ending] of plain(text).matchAll(WORD)) {
    if (paired !== undefined) {
      const characters = [...paired];
      const words = isQuery ? new Set(segment(paired)) : undefined;
      // In this order, the terms of a part of the run stand together among the terms of the whole.
      characters.forEach((one, at) => {
        if (at > 0) terms.push(`${characters[at - 1]}${one}`);
        if (characters.length === 1 || (STANDS_ALONE.test(one) && (words?.has(one) ?? true))) terms.push(termOf(one));
      });
    } else if (segmented !== undefined) terms.push(...segment(segmented));
    else terms.push(ending === "'t" ? `${STOP}not` : termOf(word ?? whole));
  }
  return terms;
}

/** Without case, accents or differences of normalisation. */
export function plain(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return (
    text
      .replace(/[\u200b™℠]/g, ' ')
      .replace(PILED_MARKS, '$1')
      .normalize('NFKD')
      .toLowerCase()
      .replace(IGNORED, '')
      .replace(RESPELLED, (letter) => SPELLINGS.get(letter) ?? letter)
      .normalize('NFC')
      // NFKD takes apart the Thai and Lao vowel AM, which the dictionaries know only whole.
      .replaceAll('\u0e4d\u0e32', '\u0e33')
      .replaceAll('\u0ecd\u0eb2', '\u0eb3')
  );
}

/** For a word that has lost its case and accents. */
export function termOf(word: string): string {
  if (STOP_WORDS.has(word)) return STOP + word;
  if (word.length > LONGEST_TERM) return word.slice(0, LONGEST_TERM);
  if (/^[a-z]+$/.test(word)) return stemEnglish(PLAIN_FORMS.get(word) ?? word);
  return /^[а-я]+$/.test(word) ? stemRussian(word) : word.replace(ARABIC_ARTICLE, '');
}

function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  return [...segmenter.segment(run)].filter((part) => part.isWordLike).map((part) => part.segment);
}
