// A bundle's log.md, and the .gitattributes that lets two clones' logs and indexes merge.
import { linesByPath } from './index-file.ts';

const ATTRIBUTES = ['index.md merge=union', 'log.md merge=union'];

/** The log's line for a new note. It holds the note's index line, so that any clone can tell that line from a person's. */
export function creationLine(indexLine: string, agent: string, clock: string): string {
  return `* **Creation**: ${indexLine.slice(2)} · ${agent}, ${clock}`;
}

interface Logged {
  day: string;
  line: string;
  /** The index line that the note had when it was made. */
  entry: string;
  agent: string;
  clock: string;
}

/** The log's lines for new notes, oldest first. */
export function loggedNotes(log: string): Logged[] {
  let day = '';
  return [
    ...log.matchAll(/^\uFEFF?## (\d{4}-\d\d-\d\d)|^[-*+] \*\*Creation\*\*: (.*) · (.{1,80}), ([\d:]{8})(?=\s*$)/gm),
  ]
    .flatMap(([line, heading, entry, agent = '', clock = '']) => {
      day = heading ?? day;
      return entry === undefined ? [] : { day, line, entry: `* ${entry}`, agent, clock };
    })
    .reverse();
}

/** Adds a line under its day's heading. Days, and the lines of a day, run newest first. */
export function withLogLine(log: string | undefined, day: string, line: string): string {
  const text = log?.trim() ? log : '# Log\n';
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const insert = (at: number, ...lines: string[]) => text.slice(0, at) + lines.join(lineEnd) + text.slice(at);
  for (const heading of text.matchAll(/(?<=^\uFEFF?)## (\d{4}-\d\d-\d\d).*(\s*\n)?/gm)) {
    const [whole, date = '', blank] = heading;
    if (date < day) return insert(heading.index, `## ${day}`, '', line, '', '');
    if (date !== day) continue;
    const at = heading.index + whole.length;
    if (blank === undefined) return insert(at, '', '', line, '');
    return insert(at, line, ...(at === text.length || /^[-*+] /.test(text.slice(at, at + 2)) ? [''] : ['', '']));
  }
  return insert(text.length, ...(text.endsWith('\n') ? [] : ['']), '', `## ${day}`, '', line, '');
}

/** An earlier state of a log, with the lines that `current` has for these notes and no other change. */
export function withCreationsOf(names: string[], given: string | undefined, current: string): string {
  const earlier = given ?? '';
  const known = new Set(loggedNotes(earlier).map(({ day, line }) => day + line));
  return loggedNotes(current)
    .filter(({ day, line, entry }) => !known.has(day + line) && names.includes(linesByPath([entry])[0]?.[0] ?? ''))
    .reduce((text, { day, line }) => withLogLine(text, day, line), earlier);
}

export function withUnionMerge(attributes = ''): string {
  const present = attributes.split(/\r?\n/).map((line) => line.trim());
  const missing = ATTRIBUTES.filter((line) => !present.includes(line));
  if (missing.length === 0) return attributes;
  return `${attributes}${/(^|\n)$/.test(attributes) ? '' : '\n'}${missing.join('\n')}\n`;
}
