// Git's conflict markers, in the merge, diff3 and zdiff3 styles. Git cuts a hunk at any line, and writes once what
// both sides share, so a side makes sense only when it is read from the top of the file to the bottom.

const MARKER = /^(<{7,}|\|{7,}|={7,}|>{7,})(?: |\r?\n|$)/;

export interface Line {
  /** With its line end. */
  text: string;
  start: number;
  /** Where the `<<<<<<<` above it starts, when it is inside a hunk. */
  hunk?: number;
}

export function hasConflictMarkers(text: string): boolean {
  return text.includes('<<<<<<<') && /(?:^|\n)\uFEFF?<{7}/.test(text);
}

/** The file as each side has it. The common ancestor's lines are in neither, and a hunk need not be closed. */
export function sidesOf(text: string): [ours: Line[], theirs: Line[]] {
  const [ours, theirs]: [Line[], Line[]] = [[], []];
  let into = [ours, theirs];
  let hunk: number | undefined;
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  for (const line of text.slice(start).match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const marker = MARKER.exec(line)?.[1]?.[0];
    if (marker === '<') [into, hunk] = [[ours], start];
    else if (marker === '>') [into, hunk] = [[ours, theirs], undefined];
    // Outside a hunk, a row of `=` underlines a heading.
    else if (marker && hunk !== undefined) into = marker === '=' ? [theirs] : [];
    else for (const side of into) side.push({ text: line, start, hunk });
    start += line.length;
  }
  return [ours, theirs];
}

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => text).join('');
}
