// The four real harness programs, for tests and benchmarks. They contact their makers, so they run only in isolation.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { locate } from './programs.mjs';
import { fail, npm, project, run, userNode } from './setup.mjs';

const FOLDER = join(project, 'tests/harnesses');

/** Installs the programs if their lockfile has changed. */
export function installHarnesses() {
  const marker = join(FOLDER, 'node_modules/.vaultroom-lockfile');
  const lockfile = createHash('sha256')
    .update(readFileSync(join(FOLDER, 'package-lock.json')))
    .digest('hex');
  if (existsSync(marker) && readFileSync(marker, 'utf8') === lockfile) return;
  process.stdout.write('Installing the four harnesses (about 1.3 GB)…\n');
  npm(['ci', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
  writeFileSync(marker, lockfile);
}

/** @param {string} name @param {string} debianPackage */
function need(name, debianPackage) {
  const find = () => locate([name, `/usr/sbin/${name}`, `/sbin/${name}`]);
  if (!find() && process.getuid?.() === 0 && locate(['apt-get'])) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', debianPackage], {
      DEBIAN_FRONTEND: 'noninteractive',
    });
  }
  return (
    find() ?? fail(`Missing: ${name}. Install ${debianPackage}, so that the harnesses can be kept off the network.`)
  );
}

/**
 * Runs a command with loopback for its only network, a scratch HOME, and none of this process's variables.
 * Ends this process if it fails.
 * @param {string[]} command
 * @param {Record<string, string>} [env]
 */
export function runIsolated(command, env = {}) {
  if (process.platform !== 'linux') fail('The harnesses are run only on Linux, inside a network namespace.');
  const unshare = need('unshare', 'util-linux');
  const ip = need('ip', 'iproute2');
  const home = mkdtempSync(join(tmpdir(), 'vaultroom-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const variables = {
    HOME: home,
    PATH: [dirname(userNode), '/usr/bin', '/bin'].join(delimiter),
    NO_COLOR: '1',
    ...env,
  };
  run('env', [
    ...['-i', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)],
    ...[unshare, '--net', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])],
    ...['sh', '-c', '"$0" link set lo up && exec "$@"', ip, ...command],
  ]);
}
