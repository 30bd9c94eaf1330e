import type { Problem } from '../../core/errors.ts';
import type { Match, Scope } from './engine/passage.ts';
import type { FileIndex } from './file-index.ts';
import { readHits } from './hit-reader.ts';
import type { Hit } from './hit.ts';
import { Indexer, type Parts } from './indexer.ts';
import { plainQuery, readingsOf, type Query } from './query.ts';
import type { Meaning, Passages } from './rerank.ts';
import { VERSION } from './snapshot.ts';

const PASSAGES_PER_NOTE = 3;
/** A file that changes under this many searches in a row is left out of the answer. */
const RECHECKS = 3;
/** How long a turn waits for the index, before it goes on with what is there. */
export const TURN_PATIENCE_MS = 5000;

interface Options {
  limit: number;
  scope: Scope;
  /** A message id to leave out. */
  except?: string;
  /** The query is ordinary text, in which quotes and filters mean nothing. */
  plain?: boolean;
  /** How long to wait for indexing. Without it, the search waits to the end. */
  patienceMs?: number;
}

export interface Found {
  hits: Hit[];
  /** How many files in the scope were still to be indexed, and so not searched. */
  unindexed: number;
}

/** Search over the vault's notes, documents and transcripts. docs/search.md says how hits are ranked. */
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
    return this.#indexer.whenCurrent(() => undefined);
  }

  /** The best hits that `scope` allows. Their text is read from the files, as they are now. */
  async search(text: string, options: Options): Promise<Found> {
    const deadline = performance.now() + (options.patienceMs ?? Infinity);
    let hits: Hit[] = [];
    for (const query of options.plain ? [plainQuery(text)] : readingsOf(text)) {
      const holdsLiterals = (hit: Hit) =>
        query.literals?.every((part) => hit.text.toLowerCase().includes(part)) ?? true;
      hits = (await this.#find(query, options, deadline)).filter(holdsLiterals);
      if (hits.length > 0) break;
    }
    return { hits, unindexed: this.#indexer.countWaiting(options.scope) };
  }

  async #find(query: Query, { limit, scope, except }: Options, deadline: number): Promise<Hit[]> {
    const speakers = () => this.#indexer.whenCurrent(({ engine }) => engine.speakerTerms(scope), deadline);
    const rerank = this.meaning && query.words !== '' ? await this.meaning(query.words, speakers) : undefined;
    const answer = (index: FileIndex, wanted: number) => {
      const matches = index.engine.search(query, {
        limit: wanted,
        perNote: PASSAGES_PER_NOTE,
        scope,
        acceptsStopWords: true,
        guesses: true,
        except,
        unfinished: index.unfinished,
        changedAt: (path) => index.files.get(path)?.mtimeMs,
        rerank,
      });
      const { hits, metChange } = this.#read(index, matches, query.words, limit);
      return { hits, metChange, hasMore: matches.length === wanted };
    };
    // Copies of a message and changed files show only when read, and may call for another round with more matches.
    for (let round = 1, wanted = limit; ; round++) {
      const { hits, hasMore, metChange } = await this.#indexer.whenCurrent((index) => answer(index, wanted), deadline);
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
    const { index } = this.#indexer;
    return readHits(this.#parts, index, path, index.engine.passagesOf(path));
  }

  onChange(listener: (path: string) => void): void {
    this.#indexer.listeners.add(listener);
  }

  /** What is indexed, and each file that could not be. */
  status(): Promise<{ files: number; passages: number; problems: Problem[] }> {
    return this.#indexer.whenCurrent(({ files, refusals, engine }) => ({
      files: files.size - refusals.size,
      passages: engine.size,
      problems: this.#indexer.problems,
    }));
  }

  /** Stops indexing, and saves the snapshot if that is worthwhile. */
  close(): Promise<void> {
    return this.#indexer.close();
  }

  #read(index: FileIndex, matches: Match[], words: string, limit: number) {
    const hits: Hit[] = [];
    const shown = new Set<string | undefined>();
    /** By path, its hits that are still to come. A file is opened once. */
    const read = new Map<string, Hit[] | undefined>();
    for (const { source } of matches) {
      if (hits.length === limit) break;
      if (!read.has(source)) {
        const own = matches.filter((match) => match.source === source);
        read.set(source, readHits(this.#parts, index, source, own, words));
      }
      const hit = read.get(source)?.shift();
      if (hit && (hit.id === undefined || !shown.has(hit.id))) hits.push(hit);
      shown.add(hit?.id);
    }
    let metChange = false;
    for (const [path, left] of read) {
      if (left) continue;
      this.#indexer.recheck(path);
      metChange = true;
    }
    return { hits, metChange };
  }
}
