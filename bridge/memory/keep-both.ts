// Gives each of two namesakes in a memory folder a note of its own. The caller holds the memory lock.
import { fold } from '../../core/paths.ts';
import { ifExists } from '../vault/files.ts';
import { move } from '../vault/move.ts';
import type { Vault } from '../vault/vault.ts';
import { INDEX_FILE, LOG_FILE, type Bundle } from './bundle.ts';
import { loggedNotes, withLogLine } from './log-file.ts';
import { parseMemory } from './memory-note.ts';
import { areNamesakes, freeName, namesakesIn, originalOf, partedIndex, partedLog, type Parting } from './namesakes.ts';

/** Whether `keepBoth` has anything to do. */
export function hasNamesakes(bundle: Bundle): boolean {
  return bundle.doubled().length > 0 || copiesIn(bundle).length > 0;
}

/** Returns the paths of each two notes that were in one file, between git's conflict markers. */
export function keepBoth(vault: Vault, bundle: Bundle): [string, string][] {
  const pathOf = (name: string) => `${bundle.folder}/${name}`;
  const taken = new Set([...bundle.notes().keys()].map(fold));
  const claim = (name: string) => {
    const free = freeName(name, taken);
    taken.add(fold(free));
    return free;
  };
  const record = (parting: Parting) => {
    vault.update(pathOf(LOG_FILE), (log) => log && partedLog(log, parting));
    vault.update(pathOf(INDEX_FILE), (index) => index && partedIndex(index, parting));
  };

  const parted: [string, string][] = [];
  for (const from of bundle.doubled()) {
    vault.update(pathOf(from), (text = '') => {
      const [kept, moved] = namesakesIn(from, text, () => vault.readIfPossible(pathOf(LOG_FILE))) ?? [];
      if (kept === undefined || moved === undefined) return undefined;
      // The second note is on disk before the first is written over the file that holds both.
      let to = claim(from);
      while (!vault.create(pathOf(to), moved)) to = claim(from);
      record({ from, to, kept: parseMemory(from, kept), moved: parseMemory(to, moved) });
      parted.push([pathOf(from), pathOf(to)]);
      return kept;
    });
  }
  for (const { name, ...parting } of copiesIn(bundle)) {
    for (const copy of vault.list(bundle.folder).filter((entry) => originalOf(entry.name) === LOG_FILE)) {
      const other = ifExists(() => vault.read(pathOf(copy.name))) ?? '';
      vault.update(pathOf(LOG_FILE), (log) => withLinesOf(log, other));
    }
    const to = claim(parting.from);
    move(vault, pathOf(name), pathOf(to));
    record({ ...parting, to });
  }
  return parted;
}

function copiesIn(bundle: Bundle): (Omit<Parting, 'to'> & { name: string })[] {
  const notes = bundle.notes();
  return [...notes].flatMap(([name, moved]) => {
    const from = originalOf(name);
    const kept = notes.get(from ?? '');
    return from !== undefined && kept && areNamesakes(kept, moved) ? { name, from, kept, moved } : [];
  });
}

/** Adds what only a conflicted copy of the log has. A line is known by its words, since its note may have been renamed. */
function withLinesOf(log: string | undefined, copy: string): string | undefined {
  const keyOf = ({ day, line }: { day: string; line: string }) => day + line.replace(/\]\(\S*\)/, '');
  const known = new Set(loggedNotes(log ?? '').map(keyOf));
  return loggedNotes(copy)
    .filter((logged) => !known.has(keyOf(logged)))
    .reduce((text, { day, line }) => withLogLine(text, day, line), log);
}
