// Pulls and pushes the current branch. It never forces, stashes, rebases, or leaves a merge half done.
import { mergeTrees } from './merge.ts';
import type { Repository } from './repository.ts';

/** A first push may carry years of attachments. */
const NETWORK_MS = 300_000;
/** Another clone may push between our fetch and our push. */
const ATTEMPTS = 3;
const NAMED_FILES = 5;

/** A stop that only the person can end. */
export class Conflict extends Error {}

interface Upstream {
  remote: string;
  /** The branch there, and the ref that tracks it here. */
  branch: string;
  tracking: string;
  name: string;
}

/** Throws, with the fix, unless the branch can be synced. */
export async function upstreamOf(repository: Repository): Promise<Upstream> {
  const { ref } = await repository.head();
  const format = '--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)%00%(upstream:short)';
  const { text } = await repository.run(['for-each-ref', format, ref]);
  const [remote, branch, tracking, name] = text.split('\0');
  if (!remote || remote === '.' || !branch || !tracking || !name)
    throw new Error('the branch has no upstream; run "git push -u <remote> HEAD" once');
  return { remote, branch, tracking, name };
}

export async function checkVersion(repository: Repository): Promise<void> {
  const [version = '', major, minor] = /(\d+)\.(\d+)/.exec((await repository.run(['version'])).text) ?? [];
  if (Number(major) === 2 && Number(minor) < 38)
    throw new Error(`sync needs git 2.38 or later, and this is ${version}`);
}

export async function sync(repository: Repository, memoryFolders: string[], signal: AbortSignal): Promise<void> {
  const upstream = await upstreamOf(repository);
  const { remote, branch, tracking } = upstream;
  const network = { signal, patienceMs: NETWORK_MS };
  const { ref } = await repository.head();
  let refusal: { at: string | undefined; error: unknown } | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    await repository.run(
      ['fetch', '--quiet', '--no-write-fetch-head', '--no-recurse-submodules', '--', remote],
      network,
    );
    const [head, theirs] = await Promise.all([repository.head(), repository.resolve(tracking)]);
    if (refusal && refusal.at === theirs) break;
    if (head.ref !== ref || head.commit === undefined || head.commit === theirs) return;
    const isBehind = theirs !== undefined && !(await repository.isAncestor(theirs, head.commit));
    if (theirs !== undefined) await checkHistory(repository, upstream, ref);
    const commit = isBehind ? await pull(repository, head.commit, theirs, upstream, memoryFolders) : head.commit;
    if (commit === theirs) return;
    try {
      await repository.run(['push', '--quiet', '--no-follow-tags', '--', remote, `${commit}:${branch}`], network);
      return;
    } catch (error) {
      refusal = { at: theirs, error };
    }
  }
  throw refusal?.error;
}

/** Someone who has cut a secret out of the remote's history does not want it pushed back. */
async function checkHistory(repository: Repository, { tracking, name }: Upstream, ref: string): Promise<void> {
  const { text: fork } = await repository.run(['merge-base', '--fork-point', tracking, ref], { allow: [1] });
  if (fork !== '' && !(await repository.isAncestor(fork, tracking)))
    throw new Conflict(`the history of ${name} was rewritten; run "git pull --rebase"`);
}

async function pull(
  repository: Repository,
  ours: string,
  theirs: string,
  { name }: Upstream,
  memoryFolders: string[],
): Promise<string> {
  let commit = theirs;
  if (!(await repository.isAncestor(ours, theirs))) {
    const merged = await mergeTrees(repository, ours, theirs, memoryFolders);
    if ('conflicts' in merged)
      throw new Conflict(
        `this copy and ${name} conflict in ${named(merged.conflicts)}; run "git pull", and resolve it`,
      );
    commit = await repository.commit(merged.tree, [ours, theirs], `Merge ${name}`);
  }
  try {
    // Git moves the working tree forward whole or not at all, and keeps uncommitted work in other files.
    await repository.run(['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit]);
  } catch (error) {
    const incoming = (await repository.run(['diff', '--name-only', '--no-renames', '-z', ours, commit])).text.split(
      '\0',
    );
    const dirty = await repository.list(
      ['status', '--porcelain', '-z', '--no-renames', '--ignored', '--untracked-files=all'],
      incoming.filter((path) => path !== ''),
    );
    if (dirty.length === 0) throw error;
    const files = named(dirty.map((record) => record.slice(3)));
    throw new Conflict(`${name} changes ${files}, where you have uncommitted work; commit it`, { cause: error });
  }
  return commit;
}

function named(paths: string[]): string {
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
  return paths.slice(0, NAMED_FILES).join(', ') + more || 'a renamed folder';
}
