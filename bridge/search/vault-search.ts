import type { Problem } from '../../core/errors.ts';
import { withOpenFile } from '../vault/open-file.ts';
import { isSameStamp } from '../vault/vault.ts';
import type { Match, Scope } from './engine/passage.ts';
import type { FileIndex } from './file-index.ts';
import { readHit, type Hit } from './hit.ts';
import { Indexer, type Parts } from './indexer.ts';
import type { Meaning, Passages, Rerank } from './rerank.ts';
import { VERSION } from './snapshot.ts';

const PASSAGES_PER_NOTE = 3;
/** A file that changes under this many searches in a row is left out of the answer. */
const RECHECKS = 3;

interface Options {
  limit: number;
  scope: Scope;
  /** A message id to leave out. */
  except?: string;
}

/** Search over the vault's notes, text files and transcripts. docs/search.md says how hits are ranked. */
export class VaultSearch implements Passages {
  /** Search by meaning, where it is on. */
  meaning: Meaning | undefined;

  readonly #parts: Parts;
  readonly #indexer: Indexer;

  /** Does no work yet. */
  constructor(parts: Parts) {
    this.#parts = parts;
    this.#indexer = new Indexer(parts);
  }

  /** The first call loads the snapshot and catches up with the vault. */
  ready(): Promise<void> {
    return this.#indexer.start();
  }

  /** The best hits that `scope` allows. Their text is read from the files, as they are now. */
  async search(query: string, options: Options): Promise<Hit[]> {
    const { limit, scope, except } = options;
    const rerank: Rerank | undefined = await this.meaning?.(query);
    // Copies of a message and changed files show only when read, and may call for another round with more matches.
    for (let round = 1, wanted = except === undefined ? limit : limit + 1; ; round++) {
      const request = { limit: wanted, scope, perNote: PASSAGES_PER_NOTE, acceptsStopWords: true, rerank };
      const { hits, hasMore, metChange } = await this.#indexer.whenCurrent((index) => {
        const matches = index.engine.search(query, request);
        return { ...this.#read(index, matches, query, options), hasMore: matches.length === wanted };
      });
      if (hits.length < limit && hasMore) wanted *= 4;
      else if (!metChange || round > RECHECKS) return hits;
    }
  }

  paths(): Iterable<string> {
    return this.#indexer.index.files.keys();
  }

  stateOf(path: string): string | undefined {
    const known = this.#indexer.index.files.get(path);
    return known && [VERSION, known.size, known.mtimeMs, known.ctimeMs, known.isTranscript].join();
  }

  textsOf(path: string): Hit[] | undefined {
    const { files, engine } = this.#indexer.index;
    try {
      return withOpenFile(this.#parts.vault, path, (file) =>
        isSameStamp(file.stamp, files.get(path))
          ? engine.passagesOf(path).flatMap((match) => readHit(file, match, '') ?? [])
          : undefined,
      );
    } catch {
      return undefined;
    }
  }

  onChange(listener: (path: string) => void): void {
    this.#indexer.listeners.add(listener);
  }

  /** What is indexed, and each file that could not be. */
  status(): Promise<{ files: number; passages: number; problems: Problem[] }> {
    return this.#indexer.whenCurrent(({ files, engine }) => ({
      files: files.size,
      passages: engine.size,
      problems: this.#indexer.problems,
    }));
  }

  /** Stops indexing, and saves the snapshot if that is worthwhile. */
  close(): Promise<void> {
    return this.#indexer.close();
  }

  #read(index: FileIndex, matches: Match[], query: string, { limit, except }: Options) {
    const hits: Hit[] = [];
    const shown = new Set([except]);
    const changed = new Set<string>();
    for (const match of matches) {
      if (hits.length === limit) break;
      const hit = this.#readIfCurrent(index, match, query);
      if (!hit) changed.add(match.source);
      else if (hit.id === undefined || !shown.has(hit.id)) hits.push(hit);
      shown.add(hit?.id);
    }
    for (const path of changed) this.#indexer.recheck(path);
    return { hits, metChange: changed.size > 0 };
  }

  #readIfCurrent(index: FileIndex, match: Match, query: string): Hit | undefined {
    const known = index.files.get(match.source);
    if (known?.isTranscript !== this.#parts.isTranscript(match.source)) return undefined;
    try {
      return withOpenFile(this.#parts.vault, match.source, (file) =>
        isSameStamp(file.stamp, known) ? readHit(file, match, query) : undefined,
      );
    } catch {
      // Indexing the file again meets the same fault, and records it.
      return undefined;
    }
  }
}
