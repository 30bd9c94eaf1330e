// The process that the service manager starts. It runs `serve` whenever the vault has no other bridge, starts it anew
// when the record changes, and ends when the record goes. Windows' scheduler could do none of that, nor restart it.
import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { SERVICE_FILE } from '../../../core/service-file.ts';
import { oneLine } from '../../../core/text.ts';
import { runningBridge } from '../address.ts';
import { Device } from '../device.ts';
import { tryLock } from '../lock.ts';
import { isServiceInstalled } from './installed.ts';
import { CHILD_FILE, FAILURE_FILE, PROGRAM_FILE, recordSchema, SERVICE_LOCK, type ServiceRecord } from './record.ts';

const LOOK_MS = 1000;
/** The wait after a failure doubles up to this. A bridge that lived as long was not failing. */
const LONGEST_WAIT_MS = 300_000;
/** Longer than a bridge gives its own shutdown. */
const GRACE_MS = 15_000;

export async function keepBridge(): Promise<void> {
  const folder = dirname(fileURLToPath(import.meta.url));
  const { vault } = recordSchema.parse(JSON.parse(fs.readFileSync(join(folder, SERVICE_FILE), 'utf8')));
  const device = new Device(vault, { VAULTROOM_HOME: dirname(folder) });
  const release = await tryLock(device.path(SERVICE_LOCK));
  if (!release) return;
  const stop = new AbortController();
  const { signal } = stop;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());

  const read = () => device.readDerived(SERVICE_FILE, recordSchema);
  /** Resolves when the service is stopped or changed, or else when `isOver`. */
  async function watch(record: ServiceRecord | undefined, isOver: () => boolean): Promise<void> {
    do await sleep(LOOK_MS, undefined, { signal }).catch(() => undefined);
    while (!signal.aborted && !isOver() && isDeepStrictEqual(read(), record));
  }

  for (let wait = 0; !signal.aborted && isServiceInstalled(device);) {
    const record = read();
    const startedAt = Date.now();
    if (record && fs.existsSync(vault) && !(await runningBridge(device))) {
      const bridge = startBridge(device, record);
      await watch(record, () => bridge.hasEnded() || !fs.existsSync(vault));
      const hasFailed = (await bridge.end()) && isDeepStrictEqual(read(), record);
      if (!hasFailed || Date.now() - startedAt > LONGEST_WAIT_MS) wait = 0;
      else wait = Math.min(2 * wait || LOOK_MS, LONGEST_WAIT_MS);
      if (wait === 0) continue;
    } else wait = 0;
    const until = Date.now() + wait;
    await watch(record, () => Date.now() >= until);
  }
  fs.rmSync(device.path(CHILD_FILE), { force: true });
  release();
}

/** The bridge ends when its standard input closes, and so also when this process is killed. */
function startBridge(device: Device, { node, vault, path, variables }: ServiceRecord) {
  const args = [device.path(PROGRAM_FILE), 'serve', '--vault', vault, '--json', '--exit-with-stdin'];
  const env = { ...process.env, ...variables, PATH: path, VAULTROOM_HOME: dirname(device.folder) };
  const child = spawn(node, args, { env, cwd: homedir(), windowsHide: true });
  device.write(CHILD_FILE, String(child.pid));
  let [errors, hasEnded] = ['', false];
  child.stdin.on('error', () => undefined);
  // What it prints holds its token, which has no place in the system's log.
  child.stdout.once('data', () => fs.rmSync(device.path(FAILURE_FILE), { force: true })).resume();
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-1000)));
  const failed = new Promise<boolean>((resolve) => {
    child.on('error', (error) => (errors = error.message));
    child.on('close', (code, killedBy) => {
      hasEnded = true;
      if (code !== 0 && isServiceInstalled(device)) {
        const cause = oneLine(errors.replace(/^vaultroom: /, '')) || `It ended (${killedBy ?? `exit code ${code}`}).`;
        device.write(FAILURE_FILE, cause);
        device.log('service', cause);
      }
      resolve(code !== 0);
    });
  });
  return {
    hasEnded: () => hasEnded,
    /** Resolves with whether it failed. */
    end(): Promise<boolean> {
      child.stdin.end();
      const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      return failed.finally(() => clearTimeout(timer));
    },
  };
}
