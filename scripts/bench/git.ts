// What a turn's commit costs, beside `git add` and `git commit` of the same files: npm run bench -- git [VAULT]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Device } from '../../bridge/device/device.ts';
import { commitEdits, type Edit } from '../../bridge/git/commit.ts';
import { Repository } from '../../bridge/git/repository.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import { percentile, timed } from './measure.ts';

const RUNS = 15;
const home = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
const folder = mkdtempSync(join(home, 'vault-'));
const env = { PATH: process.env.PATH, HOME: home };
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=b@example.com', '-c', 'gc.auto=0', ...args], {
    cwd: folder,
    env,
  });
const median = (times: number[]) => percentile(times, 0.5).toFixed(0);

try {
  if (process.argv[2]) cpSync(process.argv[2], folder, { recursive: true, filter: (path) => !path.endsWith('.git') });
  git('init', '-q');
  git('add', '-A');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  const vault = new Vault(folder);
  const place = { vault, device: new Device(folder, { VAULTROOM_HOME: home }), env };
  for (const count of [1, 5]) {
    const paths = Array.from({ length: count }, (_, at) => `Turn/${at}.md`);
    const edits = paths.map((path): Edit => ({ path, apply: (_, current) => current }));
    const time = async (commit: () => unknown) => {
      for (const path of paths) vault.append(path, 'One more line.\n');
      return (await timed(commit)).ms;
    };
    const [ours, plain]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const proposal = { edits, subject: 'Turn', trailers: [] };
      ours.push(await time(async () => commitEdits(await Repository.open(place), vault, proposal)));
      plain.push(await time(() => [git('add', ...paths), git('commit', '-qm', 'Turn', ...paths)]));
    }
    process.stdout.write(`${count} changed: ${median(ours)} ms; git add and git commit: ${median(plain)} ms\n`);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
