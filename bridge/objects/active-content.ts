// What in a note would run in another plugin, or load from the web, when the note is opened. An edit is judged by the
// whole document, since it can also wake what was there: by closing a code block, or by defining an image's address.
import { PLAIN_LANGUAGES, stretches } from '../../core/inert.ts';
import { isPlainEdit } from './plain-edit.ts';

const CODE = 'code that another plugin may run';
const REMOTE = 'content that may load from the web';

/** Without attributes a tag loads nothing. Dataview reads what stands in `code`. */
const HARMLESS = /^<(?!code\b)[a-z][a-z\d]* ?\/?>$/i;
const AUTOLINK = /^<(?:[a-z][a-z\d+.-]+:[^\s<>]*|[\w.+-]+@[\w.-]+)>$/i;
/** An embed of a vault's file, or an image with a plain relative path. */
const LOCAL_IMAGE =
  /^!(?:\[\[[^[\]\\`<$\r\n]*\]\](?![([])|\[[^[\]\\`<\r\n]*\]\((?!\/)(?! )[\p{L}\p{M}\p{N}_%./ -]+(?: "[\p{L}\p{M}\p{N}_.,' -]*")?\))$/u;

interface Rule {
  kind: string;
  /** Each match is one construct, with all that it would run or load. */
  pattern: RegExp;
  isHarmless?(match: RegExpExecArray): boolean;
}

/** These act even inside a code block. */
const ANYWHERE: Rule[] = [
  { kind: CODE, pattern: /<%[^]*?(?:%>|$)/g },
  { kind: CODE, pattern: /\$=[^`]*/g },
  // Dataview's inline query.
  { kind: CODE, pattern: /`(?:`[^\n`]*\n)?[\s>]*=(?!=)[^`]*/g },
  { kind: CODE, pattern: /\n[\t >]*=(?![=>])[^]*?(?=\n[\t >]*\r?\n|$)/g },
];

const IN_PROSE: Rule[] = [
  // Templater reads the text as it is shown.
  { kind: CODE, pattern: /&(?:lt|#0*60|#x0*3c);?[%\\&][^\n]*/gi },
  { kind: CODE, pattern: /<(?:\\%|&)[^\n]*/g },
  { kind: CODE, pattern: /\\(?:bbox|class|cssId|href|mmlToken|require|style)\b[^\n]*/g },
  {
    kind: REMOTE,
    pattern: /<(?:(style|script|svg|math)\b[^]*?(?:<\/\1>|$)|[a-z](?:[^>"']|"[^"]*"?|'[^']*'?)*>?)/gi,
    isHarmless: ([tag]) => HARMLESS.test(tag) || AUTOLINK.test(tag),
  },
  {
    kind: REMOTE,
    pattern: /!\[(?:\[[^[\]\\`<$\r\n]*\]\](?![([])|[^[\]\\`<\r\n]*\]\([^()\r\n]*\)|[^]*?(?:\n[\t ]*\r?\n|$))/g,
    isHarmless: ([image]) => LOCAL_IMAGE.test(image),
  },
];

/** Plugins show these properties as pictures. */
const PICTURE = /^["']?[\w-]*(?:banner|cover|image|icon|poster|thumbnail)[\w-]*["']?[\t ]*:(?:.|\r?\n[\t -])*/gim;
const FENCE = /(`{3,}|~{3,})[\t ]*([^\s`~]*)/g;

/** What kind of thing `after` holds that `before` did not, in words. */
export function gainedContent(before: string, after: string): string | undefined {
  if (isPlainEdit(before, after)) return undefined;
  const gained = activeIn(after);
  if (gained.length === 0) return undefined;
  const known = new Map<string, number>();
  for (const { text } of activeIn(before)) known.set(text, (known.get(text) ?? 0) + 1);
  return gained.find(({ text }) => {
    const left = known.get(text) ?? 0;
    known.set(text, left - 1);
    return left <= 0;
  })?.kind;
}

function activeIn(note: string): { kind: string; text: string }[] {
  const found: { kind: string; text: string }[] = [];
  const collect = (text: string, rules: Rule[]) => {
    for (const rule of rules)
      for (const match of text.matchAll(rule.pattern))
        if (!rule.isHarmless?.(match)) found.push({ kind: rule.kind, text: match[0] });
  };
  collect(/^\s*=/.test(note) ? `\n${note}` : note, ANYWHERE);
  const prose = proseOf(note.replaceAll('\r\n', '\n'));
  collect(prose, IN_PROSE);
  // A definition gives an image elsewhere its address. With a space in its path, `![a](b c)` may be read as `![a]`.
  if (found.some(({ text }) => text.startsWith('![')) || /!\[[^[\]\n]*\]\([^()\s]* (?!")/.test(prose))
    collect(prose, [{ kind: REMOTE, pattern: /\]:\s*\S+/g }]);
  const properties = /^\s*---[^]*?\n---/.exec(note)?.[0] ?? '';
  collect(properties, [{ kind: REMOTE, pattern: PICTURE, isHarmless: ([line]) => !/\/\/|\\|https?:/i.test(line) }]);

  const fences = new RegExp(FENCE);
  for (let match = fences.exec(prose); match; match = fences.exec(prose)) {
    const [, marks = '', language = ''] = match;
    if (language === '' || PLAIN_LANGUAGES.has(language.toLowerCase())) continue;
    const close = new RegExp(`\\n {0,3}${marks}+[\\t ]*(?=\\n|$)`, 'g');
    close.lastIndex = fences.lastIndex;
    fences.lastIndex = close.exec(prose) ? close.lastIndex : prose.length;
    found.push({ kind: CODE, text: prose.slice(match.index, fences.lastIndex) });
  }
  return found;
}

/** The note without the bodies of its plain code blocks, up to where something could make a fence be none. */
function proseOf(note: string): string {
  let prose = '';
  for (const { start, end, isCode } of stretches(note)) {
    const part = note.slice(start, end);
    const isDoubtful = isCode ? /%%|^---/m.test(part) : /<(?:pre|textarea|\?|!(?!--.*-->))/i.test(part);
    if (isDoubtful) return prose + note.slice(start);
    if (!isCode) prose += part;
  }
  return prose;
}
