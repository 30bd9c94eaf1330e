// A reply that a person puts in a note becomes theirs, with its tasks, tags and embeds. It must still run and load nothing.
import { outsideCode } from '../../../core/code-spans.ts';
import { defuse, PLAIN_LANGUAGES } from '../../../core/inert.ts';
import { nameOf } from '../../../core/paths.ts';
import { oneLine } from '../../../core/text.ts';
import { parseWikilink, WIKILINK } from '../../../core/wikilink.ts';

const MARK = '\u2060';
const TITLE_LENGTH = 60;

/** What to write between `before` and `after`. Throws where any text at all could become code. */
export function inertBetween(before: string, reply: string, after: string): string {
  const place = codePlaceAt(before, after);
  if (place) throw new Error(`The cursor is in ${place}, where a reply could run as code. Move it, or use Copy.`);
  const text = setApart(before, reply.replaceAll(MARK, '').replace(/\r\n?/g, '\n'), after);
  // Syntax can form across the edges, and the note decides what is code. So all of it is defused, and the reply cut out.
  const unmarked = (part: string) => part.replaceAll(MARK, '\u200b');
  const runs = defuse(unmarked(before) + text + unmarked(after), 'person').split(MARK);
  const kept: string[] = [];
  let start = -before.length;
  for (const run of runs) {
    const end = start + run.length;
    if (end >= 0 && start <= text.length) kept.push(text.slice(Math.max(start, 0), end));
    start = end;
  }
  return kept.join(MARK);
}

/** A fence needs lines of its own, and a rule at the top of a note would begin its properties. */
function setApart(before: string, text: string, after: string): string {
  if (!/```|~~~|^\s*---/.test(text)) return text;
  const lead =
    before === ''
      ? /^\s*---/.test(text)
        ? '\n'
        : ''
      : before.endsWith('\n\n')
        ? ''
        : before.endsWith('\n')
          ? '\n'
          : '\n\n';
  return lead + text + (after === '' || after.startsWith('\n') ? '' : '\n\n');
}

function codePlaceAt(before: string, after: string): string | undefined {
  const properties = /^---\n(?:[^]*?\n)??---(?:\n|$)/.exec(before + after)?.[0] ?? '';
  if (before.length < properties.length) return 'the note’s properties';
  if (before.lastIndexOf('<%') > before.lastIndexOf('%>')) return 'a Templater command';
  let open: { fence: string; language: string } | undefined;
  for (const [, fence = '', rest = ''] of before.matchAll(/^[\t >*+\d.)-]*(`{3,}|~{3,})([^`\n]*)$/gm)) {
    if (!open) open = { fence, language: rest.trim() };
    else if (fence.startsWith(open.fence) && rest.trim() === '') open = undefined;
  }
  if (open)
    return open.language === '' || PLAIN_LANGUAGES.has(open.language) ? undefined : 'a block that a plugin may run';
  const line = before.slice(before.lastIndexOf('\n') + 1);
  return /`\s*\$?=[^`]*$/.test(line) ? 'an inline query' : undefined;
}

/** From the reply's first words. The author's name keeps a reply from choosing one that programs obey, such as `AGENTS`. */
export function noteNameOf(reply: string, author: string): string {
  const words = outsideCode(reply.slice(0, 2000).replace(/(^|[^`])`([^`\n]+)`/g, '$1$2'))
    .replace(WIKILINK, (_whole, _embed, inside: string) => parseWikilink(inside).label ?? parseWikilink(inside).target)
    .replace(/\]\([^)]*\)|\[![\w-]+\][+-]?|[*_~=$`]/g, '');
  const [sentence = ''] = /[\p{L}\p{N}].*?(?=[.!?:]\s|$)/mu.exec(words) ?? [];
  return nameOf(`${nameOf(oneLine(sentence, TITLE_LENGTH))} (${oneLine(author, 30)})`);
}
