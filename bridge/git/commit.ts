// Commits edits rather than files. Each edit is made again on the committed text, and on the staged text, so what the
// person has staged stays staged, and what they have not stays theirs. The working tree is only read.
import { ifExists } from '../vault/files.ts';
import type { Vault } from '../vault/vault.ts';
import type { Author, Entry, Repository } from './repository.ts';

const PLAIN_FILE = '100644';

/** A file's bytes, or undefined where there is no file. */
export type Content = Buffer | undefined;

export interface Edit {
  /** In the vault. */
  path: string;
  /** Where the file was before a move. */
  from?: string;
  /** Gives `earlier` with this edit alone, or `tangled` when the edit builds on work that `earlier` lacks. */
  apply(earlier: Content, current: Content): Content | 'tangled';
}

export interface Proposal {
  edits: Edit[];
  author?: Author;
  subject: string;
  trailers: string[];
}

/** Returns the paths that were left out as tangled. Safe to repeat: what is committed already makes no commit. */
export async function commitEdits(repository: Repository, vault: Vault, proposal: Proposal): Promise<string[]> {
  const inRepository = (path: string) => repository.prefix + path;
  const paths = [...new Set(proposal.edits.map(({ path }) => path))];
  const head = await repository.head();
  const [entries, listed] = await Promise.all([
    repository.entries(head.commit, paths.map(inRepository)),
    repository.list(['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'], paths.map(inRepository)),
  ]);
  const committed = new Map(entries.map((entry) => [entry.path.normalize(), entry]));
  const index = indexOf(listed);

  const [forCommit, forIndex, tangled]: [Entry[], Entry[], string[]] = [[], [], []];
  for (const path of paths) {
    const key = inRepository(path).normalize();
    const [old, staged] = [committed.get(key), index.get(key)];
    const edits = proposal.edits.filter((edit) => edit.path === path);
    const source = inRepository(edits[0]?.from ?? path).normalize();
    // Git lists no file that is ignored, outside a sparse checkout, or in a repository of its own.
    if (!staged?.mode.startsWith('100')) continue;
    const current = ifExists(() => vault.readBytes(path));
    const edited = async (files: Map<string, Entry>): Promise<Entry | undefined> => {
      const entry = files.get(key)?.blob ? files.get(key) : files.get(source);
      const stored = entry?.blob === undefined ? undefined : await repository.read(staged.path, entry.blob);
      const earlier = stored && withLineEndsOf(current, stored);
      let content: Content | 'tangled' = earlier;
      // A file that is back as it was has nothing to commit, whatever happened to it in between.
      if (!isSame(earlier, current)) {
        for (const edit of edits) if (content !== 'tangled') content = edit.apply(content, current);
      }
      if (content === 'tangled') return undefined;
      const blob = isSame(content, earlier) ? entry?.blob : content && (await repository.write(staged.path, content));
      return { path: staged.path, mode: entry?.mode ?? PLAIN_FILE, blob };
    };
    const next = await edited(committed);
    const hasStagedWork = [key, source].some((one) => index.get(one)?.blob !== committed.get(one)?.blob);
    const nextStaged = hasStagedWork
      ? await edited(index)
      : next && { ...next, mode: staged.blob ? staged.mode : next.mode };
    if (!next || !nextStaged) tangled.push(path);
    else if (next.blob !== old?.blob) {
      forCommit.push(next);
      forIndex.push(nextStaged);
    }
  }
  if (forCommit.length === 0) return tangled;

  const note = tangled.length > 0 && `Left out, since it builds on uncommitted work:\n${tangled.join('\n')}`;
  const message = [proposal.subject, note, proposal.trailers.join('\n')].filter((part) => part).join('\n\n');
  const tree = await repository.treeWith(head.commit, forCommit);
  const commit = await repository.commit(tree, head.commit ? [head.commit] : [], message, proposal.author);
  // The index goes first. Were it left behind the branch, the person's next commit would take the turn back.
  if ((await repository.head()).ref !== head.ref) throw new Error('the branch changed during a commit');
  await repository.stage(forIndex);
  await repository.run(['update-ref', '-m', `vaultroom: ${proposal.subject}`, head.ref, commit, head.commit ?? '']);
  return tangled;
}

/** Reads `git ls-files -t`. A file that git would add, and has not, has no blob. */
function indexOf(records: string[]): Map<string, Entry> {
  const index = new Map<string, Entry>();
  for (const record of records) {
    const [tag, mode = '', blob] = record.split(' ');
    const path = record.slice(tag === '?' ? 2 : record.indexOf('\t') + 1);
    if (tag === 'M') throw new Error(`${path} has an unresolved conflict; resolve it, and run "git add" on it`);
    if (tag === '?') index.set(path.normalize(), { path, mode: PLAIN_FILE, blob: undefined });
    else if (tag === 'H') index.set(path.normalize(), { path, mode, blob });
  }
  return index;
}

/** With `core.autocrlf`, git gives CRLF for a file that has LF on disk, if it has never checked that file out. */
function withLineEndsOf(current: Content, stored: Buffer): Buffer {
  const isConverted = current?.includes('\n') && !current.includes('\r\n') && stored.includes('\r\n');
  return isConverted ? Buffer.from(stored.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : stored;
}

function isSame(a: Content, b: Content): boolean {
  return a && b ? a.equals(b) : a === b;
}
