import type { Device } from '../device/device.ts';
import { gitFolderOf, gitUnderWay } from '../vault/git-folder.ts';
import type { Vault } from '../vault/vault.ts';
import { runGit, type Ran, type RunOptions } from './run-git.ts';

/** Long enough to touch a hardware key. */
const SIGNING_MS = 15_000;
const VAULTROOM = { name: 'Vaultroom', email: 'vaultroom@vaultroom.invalid' };

export interface Place {
  vault: Vault;
  device: Device;
  env: NodeJS.ProcessEnv;
}

/** A file in a tree or the index. Its path starts at the top of the repository. With no `blob`, it is taken out. */
export interface Entry {
  path: string;
  mode: string;
  blob: string | undefined;
}

export interface Author {
  name: string;
  email: string;
}

export interface Head {
  /** Such as `refs/heads/main`. */
  ref: string;
  /** Absent before the first commit. */
  commit?: string;
}

/** The repository around a vault. It builds commits beside the person's index and working tree, and never in them. */
export class Repository {
  /** The vault's place in the repository: empty, or ending in a slash. */
  readonly prefix: string;
  readonly #top: string;
  readonly #place: Place;

  private constructor(place: Place, top: string, prefix: string) {
    this.#place = place;
    this.#top = top;
    this.prefix = prefix;
  }

  static async open(place: Place): Promise<Repository> {
    const { vault, env } = place;
    if (!gitFolderOf(vault)) throw new Error('the vault is not in a git repository; run "git init" in it');
    const { text } = await runGit(vault.folder, env, ['rev-parse', '--show-toplevel', '--show-prefix']);
    const [top = '', prefix = ''] = text.split('\n');
    return new Repository(place, top, prefix);
  }

  run(args: string[], options?: RunOptions): Promise<Ran> {
    return runGit(this.#top, this.#place.env, args, options);
  }

  /** The NUL-separated records that a command lists for exactly these paths. */
  async list(args: string[], paths: string[]): Promise<string[]> {
    const records: string[] = [];
    // A command line holds 32,000 characters on Windows.
    for (let at = 0; at < paths.length; at += 100) {
      const { text } = await this.run(['--literal-pathspecs', ...args, '--', ...paths.slice(at, at + 100)]);
      records.push(...text.split('\0').filter((record) => record !== ''));
    }
    return records;
  }

  /** Throws while a commit would get in the person's way, or be lost. */
  async head(): Promise<Head> {
    const underWay = gitUnderWay(this.#place.vault);
    if (underWay) throw new Error(`a ${underWay} is under way; finish or abort it`);
    const [{ text: ref }, commit] = await Promise.all([
      this.run(['symbolic-ref', '-q', 'HEAD'], { allow: [1] }),
      this.resolve('HEAD'),
    ]);
    if (ref === '') throw new Error('HEAD is detached; switch to a branch');
    return { ref, commit };
  }

  async resolve(revision: string): Promise<string | undefined> {
    return (await this.run(['rev-parse', '-q', '--verify', revision], { allow: [1] })).text || undefined;
  }

  async isAncestor(earlier: string, later: string): Promise<boolean> {
    return (await this.run(['merge-base', '--is-ancestor', earlier, later], { allow: [1] })).code === 0;
  }

  /** Those of `paths` that a tree has. A folder with its slash stands for what is in it. */
  async entries(tree: string | undefined, paths: string[]): Promise<Entry[]> {
    const records = tree === undefined ? [] : await this.list(['ls-tree', '-z', tree], paths);
    return records.map((record) => {
      const [mode = '', , blob] = record.split(/[ \t]/);
      return { path: record.slice(record.indexOf('\t') + 1), mode, blob };
    });
  }

  /** As a checkout would write it, through line-end conversion and filters such as git-crypt. */
  async read(path: string, blob: string): Promise<Buffer> {
    return (await this.run(['cat-file', '--filters', `--path=${path}`, blob])).bytes;
  }

  /** As `git add` would store it. */
  async write(path: string, input: string | Uint8Array): Promise<string> {
    return (await this.run(['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', `--path=${path}`], { input }))
      .text;
  }

  /** Sets entries in the person's index, unless `env` names another. */
  async stage(entries: Entry[], env?: NodeJS.ProcessEnv): Promise<void> {
    const digits = entries.find(({ blob }) => blob)?.blob?.length ?? (await this.resolve('HEAD'))?.length ?? 40;
    const input = entries.map(
      ({ path, mode, blob }) => `${blob ? `${mode} ${blob}` : `0 ${'0'.repeat(digits)}`}\t${path}\0`,
    );
    const unsplit = env ? ['-c', 'core.splitIndex=false'] : [];
    await this.run([...unsplit, 'update-index', '-z', '--index-info'], { input: input.join(''), env });
  }

  /** A new tree: `base` with these entries. */
  async treeWith(base: string | undefined, entries: Entry[]): Promise<string> {
    const env = { GIT_INDEX_FILE: this.#place.device.path('git-index') };
    // Only the holder of the bridge's lock uses this index, so a lock on it is left from a crash.
    this.#place.vault.remove(`${env.GIT_INDEX_FILE}.lock`);
    await this.run(['-c', 'core.splitIndex=false', 'read-tree', base ?? '--empty'], { env });
    await this.stage(entries, env);
    return (await this.run(['write-tree'], { env })).text;
  }

  /** Makes a commit that no branch has yet. With no `author`, it is the person's. It is signed if theirs are. */
  async commit(tree: string, parents: string[], message: string, author?: Author): Promise<string> {
    const { text } = await this.run(['config', '--get-regexp', '^(user\\.(name|email)|commit\\.gpgsign)$'], {
      allow: [1],
    });
    const setting = (name: string) =>
      text
        .split('\n')
        .findLast((line) => line.startsWith(name))
        ?.slice(name.length + 1);
    const person = { name: setting('user.name') || VAULTROOM.name, email: setting('user.email') || VAULTROOM.email };
    const signs = /^(true|yes|on|1|)$/i.test(setting('commit.gpgsign') ?? 'false');
    const { name, email } = author ?? person;
    const env = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: person.name,
      GIT_COMMITTER_EMAIL: person.email,
    };
    const args = ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent]), tree];
    return (await this.run(args, { input: `${message}\n`, env, patienceMs: SIGNING_MS })).text;
  }
}
