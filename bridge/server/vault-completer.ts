import { setImmediate } from 'node:timers/promises';
import { Completer } from '../../core/completer.ts';
import { sectionsIn } from '../objects/doc/headings.ts';
import { labelsOf, propertyPattern } from '../search/labels.ts';
import type { Catalog } from '../vault/catalog.ts';
import { parseNote, splitNote } from '../vault/frontmatter.ts';
import type { Vault } from '../vault/vault.ts';

const ALIASES = propertyPattern('alias(?:es)?');

/** Completes from the vault's files. Wait for the catalog before asking it. */
export function vaultCompleter(vault: Vault, catalog: Catalog): Completer {
  const completer = new Completer({
    files: () => [...catalog.files].map(([path, { mtimeMs }]) => [path, mtimeMs]),
    labels(path) {
      const text = vault.readIfPossible(path);
      // Parsing is slow, and few notes have aliases.
      const { aliases, alias } = splitNote(text).yaml?.match(ALIASES) ? parseNote(text).properties : {};
      return { ...labelsOf(text), aliases: [aliases ?? alias].flat().filter((one) => typeof one === 'string') };
    },
    headings: (path) => sectionsIn(vault.readIfPossible(path)).flatMap(({ trail }) => trail.slice(-1)),
    breathe: () => setImmediate(),
  });
  catalog.onChange((path) => completer.changed(path, catalog.files.get(path)?.mtimeMs));
  return completer;
}
