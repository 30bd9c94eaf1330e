import { setImmediate } from 'node:timers/promises';
import { fold } from '../../core/paths.ts';
import { labelsOf } from '../search/labels.ts';
import type { Catalog } from '../vault/catalog.ts';
import { splitNote } from '../vault/frontmatter.ts';
import type { Stamp, Vault } from '../vault/vault.ts';
import { linkTargets, markdownOf } from './links.ts';

/** How long reading holds the event loop at a time. */
const SLICE_MS = 10;

/** What is kept of a note: flat strings, since there may be 100,000 notes. */
export interface Facts {
  /** Folded, each between line ends. */
  tags: string;
  /** Its links' targets, folded, one a line. */
  links: string;
  /** Its frontmatter, folded and unparsed: enough to tell which notes are worth parsing. */
  yaml: string;
  /** Its properties' values, folded, once it has been worth parsing. */
  properties?: Map<string, string[]>;
}

/** Notes' tags, links and properties. A note is read when first asked about, and again when it has changed. */
export class NoteFacts {
  readonly #vault: Vault;
  readonly #catalog: Catalog;
  /** The catalog has a new stamp for each change, and drops a deleted file's. */
  readonly #known = new WeakMap<Stamp, Facts>();

  constructor(vault: Vault, catalog: Catalog) {
    this.#vault = vault;
    this.#catalog = catalog;
  }

  /** Those of `paths` that pass `test`, in order. It takes turns with other work. */
  async filter(paths: string[], test: (facts: Facts, path: string) => boolean): Promise<string[]> {
    const passed = [];
    let sliceStart = performance.now();
    for (const [index, path] of paths.entries()) {
      const stamp = this.#catalog.files.get(path);
      if (stamp && test(this.#known.get(stamp) ?? this.#read(path, stamp), path)) passed.push(path);
      if (index % 32 > 0 || performance.now() - sliceStart < SLICE_MS) continue;
      await setImmediate();
      sliceStart = performance.now();
    }
    return passed;
  }

  /** The Markdown in a note or canvas. One that cannot be read has none, and `doctor` names it. */
  textOf(path: string): string {
    try {
      return markdownOf(path, this.#vault.readIfPossible(path));
    } catch {
      return '';
    }
  }

  #read(path: string, stamp: Stamp): Facts {
    const text = this.textOf(path);
    const facts = {
      tags: own(`\n${labelsOf(text).tags.join('\n')}\n`),
      links: own(linkTargets(text).join('\n')),
      yaml: own(splitNote(text).yaml ?? ''),
    };
    this.#known.set(stamp, facts);
    return facts;
  }
}

/** Folds, and copies: a part of a string keeps the whole in memory. */
function own(text: string): string {
  return Buffer.from(fold(text)).toString();
}
