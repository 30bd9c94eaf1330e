// Two memories that two copies of a vault saved under one name. Git leaves both in one file, between conflict markers,
// and a sync tool leaves one as a conflicted copy. Both are kept, each in a note of its own.
import { hasConflictMarkers, sidesOf, textOf } from '../../core/conflict-markers.ts';
import { fold, slugOf, withoutMd } from '../../core/paths.ts';
import { indexLine } from './index-file.ts';
import { creationLine, loggedNotes } from './log-file.ts';
import { parseMemory, type MemoryNote } from './memory-note.ts';

/** What Obsidian Sync, Dropbox and Nextcloud, Syncthing, and iCloud add to a name. */
const COPY = /(?: \([^/]*conflicted copy[^/]*\)|\.sync-conflict-[\w-]+| \d+)(?=\.md$)/i;

/** The file of which `name` would be a sync tool's conflicted copy. */
export function originalOf(name: string): string | undefined {
  return COPY.test(name) ? name.replace(COPY, '') : undefined;
}

/** Whether `remember` wrote the two notes, on two occasions, under one name. */
export function areNamesakes(a: MemoryNote, b: MemoryNote): boolean {
  const areOurs = [a, b].every((note) => note.written !== undefined && !note.fault && note.vouched !== 'written');
  const areTwo = a.written !== b.written || a.source !== b.source;
  return areOurs && areTwo && slugOf(a.title, '') === slugOf(b.title, '');
}

/** The two notes in a file with conflict markers. Undefined when they are two edits of one, which the person must settle. */
export function namesakesIn(name: string, text: string, log: () => string): [string, string] | undefined {
  if (!hasConflictMarkers(text)) return undefined;
  const [ours, theirs] = sidesOf(text);
  const sides = inOrder(name, textOf(ours), textOf(theirs));
  const [a, b] = [parseMemory(name, sides[0]), parseMemory(name, sides[1])];
  if (areNamesakes(a, b)) return sides;
  // Saved in the same second and outside a turn, only the log tells them apart.
  const lines = new Set([indexLine(name, a), indexLine(name, b)]);
  const logged = new Set(loggedNotes(log()).flatMap(({ entry }) => (lines.has(entry) ? entry : [])));
  return logged.size === 2 && a.written === b.written ? sides : undefined;
}

/** The earlier one first, which keeps the name, so that every clone settles it alike. */
export function inOrder(name: string, a: string, b: string): [string, string] {
  const lead = (parseMemory(name, a).written ?? 0) - (parseMemory(name, b).written ?? 0);
  return lead < 0 || (lead === 0 && a < b) ? [a, b] : [b, a];
}

/** `name` with the first number that makes it differ from all of `taken`, which are folded. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  for (let count = 2; ; count++) {
    const numbered = `${withoutMd(name)}-${count}.md`;
    if (!taken.has(fold(numbered))) return numbered;
  }
}

export interface Parting {
  /** Names in the bundle: the one that both had, and the one that `moved` has now. */
  from: string;
  to: string;
  kept: MemoryNote;
  moved: MemoryNote;
}

/** An index that a union merge has left with a line for each, or with one where they read alike. */
export function partedIndex(index: string, { from, to, kept, moved }: Parting): string {
  const [old, own] = [indexLine(from, moved), indexLine(to, moved)];
  const lineEnd = index.includes('\r\n') ? '\r\n' : '\n';
  const lines = index.split(lineEnd);
  const at = lines.lastIndexOf(old);
  const isShared = old === indexLine(from, kept) && lines.indexOf(old) === at;
  if (at >= 0) lines.splice(at, 1, ...(isShared ? [old, own] : [own]));
  return lines.join(lineEnd);
}

export function partedLog(log: string, { from, to, kept, moved }: Parting): string {
  const old = indexLine(from, moved);
  const candidates = loggedNotes(log).filter(({ entry }) => entry === old);
  // The log has each writer's local time, of which only the seconds are the same in every zone.
  const seconds = new Date(moved.written ?? 0).toISOString().slice(16, 19);
  const found = candidates.find(({ clock }) => clock.endsWith(seconds)) ?? candidates[0];
  if (!found) return log;
  const own = creationLine(indexLine(to, moved), found.agent, found.clock);
  const isShared = candidates.length === 1 && old === indexLine(from, kept);
  return log.replace(found.line, (line) => (isShared ? own + (log.includes('\r\n') ? '\r\n' : '\n') + line : own));
}
