// Lines of a text whose line ends may be LF, CRLF, CR or a mixture.

const isBreak = (character: string | undefined) => character === '\n' || character === '\r';

export function startOfLine(text: string, at: number): number {
  while (at > 0 && !isBreak(text[at - 1])) at--;
  return at === 0 && text.startsWith('\uFEFF') ? 1 : at;
}

/** Where the line's text ends, before its line end. */
export function endOfLine(text: string, at: number): number {
  while (at < text.length && !isBreak(text[at])) at++;
  return at;
}

export function startOfNextLine(text: string, at: number): number {
  const end = endOfLine(text, at);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}
