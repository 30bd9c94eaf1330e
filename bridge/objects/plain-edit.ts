import { sharedEnds } from './diffing.ts';

/** What could open, close or be part of something that acts. */
const SYNTAX = /[`<\\&=]|~~~|!\[|\]:|%[%>]|---/;
/** What may go on past a blank line, and has no simple end. */
const LASTING = /<(?:style|script|svg|math|pre|textarea)/i;
/** Enough to take in a long paragraph. */
const REACH = 10_000;

/**
 * Whether an edit only changes plain paragraphs that lie inside nothing else. Most do, and this spares a long note
 * its full reading. False means only that it must be read.
 */
export function isPlainEdit(before: string, after: string): boolean {
  const { head, tail } = sharedEnds(before, after);
  const from = Math.max(0, head - REACH);
  const blank = [...before.slice(from, head).matchAll(/\n\r?\n/g)].at(-1);
  const below = /\n\r?\n/.exec(before.slice(before.length - tail, before.length - tail + REACH));
  if (!blank || (!below && tail > REACH)) return false;
  const start = from + blank.index;
  const kept = below ? tail - below.index : 0;
  if ([before, after].some((text) => SYNTAX.test(text.slice(start, text.length - kept)))) return false;

  const above = before.slice(0, start);
  const isInProperties = /^\s*---/.test(above) && !above.includes('\n---', above.indexOf('---'));
  const isInTemplate = above.includes('<%') && above.lastIndexOf('<%') > above.lastIndexOf('%>') - 2;
  const afterTick = above.includes('`') ? above.slice(above.lastIndexOf('`')) : above;
  const isInQuery = afterTick.includes('$=') || /^`(?:.*\r?\n)?[\s>]*=/.test(afterTick);
  const fence = above.includes('```') ? above.lastIndexOf('```') : -1;
  const isPastFences = fence < 0 || /^\n```\r?\n/.test(before.slice(fence - 1, fence + 5));
  const hasOddFences = above.includes('````') || above.includes('~~~');
  return isPastFences && !hasOddFences && !isInProperties && !isInTemplate && !isInQuery && !LASTING.test(above);
}
