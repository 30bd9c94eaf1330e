import { baseName, isWithin, parentOf, withoutMd } from '../../../core/paths.ts';

type Links = Record<string, Record<string, number>>;

/** All of Dataview's FullIndex that its query engine reads. */
export interface DataviewIndex {
  initialized: boolean;
  pages: { get(path: string): { serialize(index: DataviewIndex): unknown } | undefined };
  tags: { getInverse(tag: string): ReadonlySet<string> };
  links: { getInverse(path: string): ReadonlySet<string> };
  starred: { starred(path: string): boolean };
  csv: { get(path: string): Promise<unknown> };
  prefix: {
    get(folder: string, filter?: (path: string) => boolean): Set<string>;
    nodeExists(folder: string): boolean;
    pathExists(path: string): boolean;
    resolveRelative(path: string, origin?: string): string;
  };
  vault: { getMarkdownFiles(): { path: string }[] };
  metadataCache: {
    getFirstLinkpathDest(link: string, origin: string): { path: string } | null;
    readonly resolvedLinks: Links;
  };
}

/** The index of a vault that holds only `readable`. Nothing else of `full` is reachable through it. */
export function narrowIndex(full: DataviewIndex, readable: ReadonlySet<string>): DataviewIndex {
  const mayRead = (path: string) => readable.has(path);
  const only = (paths: Iterable<string>) => new Set([...paths].filter(mayRead));
  const entries = <Value>(record: Record<string, Value>) => Object.entries(record).filter(([path]) => mayRead(path));
  let resolvedLinks: Links | undefined;

  const index: DataviewIndex = {
    initialized: full.initialized,
    pages: {
      get(path) {
        const page = mayRead(path) ? full.pages.get(path) : undefined;
        return page && { serialize: () => withoutClosedPaths(page.serialize(index), mayRead, new Map()) };
      },
    },
    tags: { getInverse: (tag) => only(full.tags.getInverse(tag)) },
    links: { getInverse: (path) => only(mayRead(path) ? full.links.getInverse(path) : []) },
    starred: { starred: (path) => mayRead(path) && full.starred.starred(path) },
    csv: {
      // Dataview would also fetch an address.
      get: (path) => (mayRead(path) ? full.csv.get(path) : Promise.reject(new Error(`There is no file ${path}.`))),
    },
    prefix: {
      get: (folder, filter) => only(full.prefix.get(folder, filter)),
      nodeExists: (folder) =>
        [...readable].some((path) => path !== folder && isWithin(path, folder.replace(/^\/$/, ''))),
      pathExists: mayRead,
      resolveRelative: (path, origin = '') => [`${parentOf(origin)}/${path}`].find(mayRead) ?? path,
    },
    vault: {
      getMarkdownFiles: () => full.vault.getMarkdownFiles().flatMap(({ path }) => (mayRead(path) ? { path } : [])),
    },
    metadataCache: {
      getFirstLinkpathDest(link, origin) {
        const path = full.metadataCache.getFirstLinkpathDest(link, origin)?.path;
        return path !== undefined && mayRead(path) ? { path } : null;
      },
      get resolvedLinks() {
        return (resolvedLinks ??= Object.fromEntries(
          entries(full.metadataCache.resolvedLinks).map(([path, to]) => [path, Object.fromEntries(entries(to))]),
        ));
      },
    },
  };
  return index;
}

/** Dataview completes a link with its target's folder. A link to a closed file keeps only a name, as a broken one does. */
function withoutClosedPaths(value: unknown, mayRead: (path: string) => boolean, seen: Map<object, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isLink(value)) return mayRead(value.path) ? value : value.withPath(withoutMd(baseName(value.path)));
  const clean = (inner: unknown) => withoutClosedPaths(inner, mayRead, seen);
  // A list item is reached by several ways, which multiply with its depth.
  if (!seen.has(value)) {
    const isPlain = [Object.prototype, null].some((kind) => kind === Object.getPrototypeOf(value));
    const copy = () => Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clean(inner)]));
    seen.set(value, Array.isArray(value) ? value.map(clean) : isPlain ? copy() : value);
  }
  return seen.get(value);
}

function isLink(value: object): value is { path: string; withPath(path: string): unknown } {
  return 'withPath' in value && typeof value.withPath === 'function' && 'path' in value;
}
