// Real systemd reads the units. A stand-in for `systemctl` starts them, so no test reaches the machine's own manager.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './folders.ts';
import { findProgram } from './programs.ts';

export const ANALYZE = process.platform === 'linux' && findProgram('systemd');

/** What `systemd-analyze verify` finds wrong with a unit, and the command line that it reads there. */
export function verifyUnit(file) {
  const verify = (more) =>
    spawnSync(ANALYZE, ['--user', '--man=no', 'verify', file], {
      env: { HOME: process.env.HOME, XDG_RUNTIME_DIR: scratchFolder(), LC_ALL: 'C.UTF-8', ...more },
      encoding: 'utf8',
    });
  const { status, stderr } = verify({});
  // The dump is quoted for a shell. `$$` becomes `$` only when systemd starts the command.
  const [, line] = /Command Line: (.*)/.exec(verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout);
  const words = spawnSync('/bin/sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' }).stdout;
  const command = words.trimEnd().replace(/\$(\$|\{\w+\})/g, (_, what) => (what === '$' ? '$' : ''));
  return { status, stderr, command: command.split('\n') };
}

/** Gives `env` for commands, the `calls` to systemctl, and the `started` processes, whose only variable is HOME. */
export function userSession({ refuses = 'nothing' } = {}) {
  const folder = scratchFolder({
    'systemd/private': '',
    calls: '',
    'bin/systemctl': `#!/bin/sh
echo "$2" >> "$XDG_RUNTIME_DIR/calls"
[ "$2" = ${refuses} ] && { echo 'Access denied.' >&2; exit 1; }
[ "$2" = start ] && : > "$XDG_RUNTIME_DIR/$3"
exit 0`,
  });
  chmodSync(join(folder, 'bin/systemctl'), 0o755);
  const started = [];
  const login = (unit) => {
    const [program, ...args] = verifyUnit(unit).command;
    const child = spawn(program, args, { env: { HOME: process.env.HOME }, cwd: '/', stdio: 'ignore' });
    started.push({ child, done: once(child, 'close').then(([code]) => code) });
    return started.at(-1);
  };
  const watcher = watch(folder, (_event, name) => {
    if (!name.endsWith('.service') || !existsSync(join(folder, name))) return;
    rmSync(join(folder, name));
    login(join(folder, 'config/systemd/user', name));
  });
  onTestFinished(async () => {
    watcher.close();
    await Promise.all(started.map(({ child, done }) => (child.kill(), done)));
  });
  return {
    env: { PATH: join(folder, 'bin'), XDG_RUNTIME_DIR: folder, XDG_CONFIG_HOME: join(folder, 'config') },
    calls: () => readFileSync(join(folder, 'calls'), 'utf8').split('\n').filter(Boolean),
    started,
    login,
  };
}
