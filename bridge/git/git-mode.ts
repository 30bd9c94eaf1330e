// This device's git mode: setting it, and saying how it stands. While it is off, git is never run.
import * as z from 'zod';
import type { Params, Result } from '../../core/protocol.ts';
import { gitUnderWay } from '../vault/git-folder.ts';
import { readState } from './git-state.ts';
import { GitKeeper, type KeeperParts } from './keeper.ts';
import { Repository } from './repository.ts';
import { checkVersion, upstreamOf } from './sync.ts';

const PARTED_FILE = 'parted-memories.json';
const partedSchema = z.object({ paths: z.array(z.string()), at: z.number() });
/** An unfinished merge any later is taken for another one. */
const PARTED_MS = 24 * 3_600_000;

export class GitMode {
  readonly #parts: KeeperParts;
  readonly #keeper: GitKeeper | undefined;

  constructor(parts: KeeperParts, holdsLock: boolean) {
    this.#parts = parts;
    this.#keeper = holdsLock ? new GitKeeper(parts) : undefined;
  }

  /** With a mode: sets it once it is seen to be possible, and does what is due in it. */
  async request({ mode }: Params<'git'>): Promise<Result<'git'>> {
    if (mode === undefined) return this.#status();
    if (mode !== 'off') {
      const repository = await Repository.open(this.#parts);
      const room = `./${repository.prefix || `${this.#parts.config().root}/`}`;
      const { code } = await repository.run(['check-ignore', '-q', room], { allow: [1] });
      if (code === 0)
        throw new Error(
          'git ignores this room, so there is nothing to commit; change .gitignore, or run "git init" in the vault',
        );
      if (mode === 'sync') await checkVersion(repository).then(() => upstreamOf(repository));
    }
    this.#parts.device.changeSettings({ git: mode === 'off' ? undefined : mode });
    await this.#keeper?.round(true);
    return this.#status();
  }

  /** For two memories that the person's own merge had left in one file. It holds in every mode. */
  parted(paths: [string, string]): void {
    const { device, vault } = this.#parts;
    const underWay = gitUnderWay(vault);
    device.writeJson(PARTED_FILE, { paths, at: Date.now() });
    // A rebase has an old state of the transcript checked out, and a notice there would be its next conflict.
    if (this.#keeper && underWay !== 'rebase') this.#parts.say(partedText(paths, underWay));
  }

  /** Commits one file as it is now, or its removal. With no `agent`, as the person. */
  commitFile(path: string, subject: string, agent?: string): void {
    this.#keeper?.commitFile(path, subject, agent);
  }

  checks(): Result<'doctor'>['checks'] {
    const { device, vault } = this.#parts;
    const { mode, waiting, problem } = this.#status();
    const underWay = gitUnderWay(vault);
    const parted = device.readDerived(PARTED_FILE, partedSchema);
    const isLeft = underWay && parted && Date.now() - parted.at < PARTED_MS;
    const warnings = [problem, isLeft && partedText(parted.paths, underWay)].flatMap((detail) => detail || []);
    if (warnings.length > 0) return warnings.map((detail) => ({ name: 'git', status: 'warn', detail }));
    return [{ name: 'git', status: 'ok', detail: waiting > 0 ? `${mode}, with ${waiting} to commit` : mode }];
  }

  async close(): Promise<void> {
    await this.#keeper?.close();
  }

  #status(): Result<'git'> {
    const { git: mode = 'off' } = this.#parts.device.settings();
    if (mode === 'off') return { mode, waiting: 0 };
    const { waiting, commit, sync, syncedAt } = readState(this.#parts.device);
    const problem = commit ? `commits are waiting: ${commit.cause}` : sync && `sync has stopped: ${sync.cause}`;
    return { mode, waiting: waiting.length, problem, syncedAt: mode === 'sync' ? syncedAt : undefined };
  }
}

function partedText([kept = '', moved = '']: string[], underWay: string | undefined): string {
  const finish = underWay === undefined || underWay === 'merge' ? 'git commit' : `git ${underWay} --continue`;
  return `Two copies of the vault saved a memory under one title. Both are kept, as ${kept} and ${moved}. To finish, run "git add" on their folder, then "${finish}".`;
}
