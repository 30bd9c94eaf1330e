// What waiting jobs cost a real bridge: npm run bench -- jobs [SECONDS IDLE]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Device } from '../../bridge/device/device.ts';
import { formatNote } from '../../core/frontmatter.ts';
import { percentile, printTable, timed } from './measure.ts';
import { Product, SETTLE_MS } from './product.ts';

const IDLE_SECONDS = Number(process.argv[2] ?? 60);
const ZONES = ['America/New_York', 'Europe/Berlin', 'Asia/Kolkata', 'Australia/Sydney'];
const DAY_MS = 86_400_000;

/** The processor time that a process has used, in all its threads. Linux's `ps` gives only whole seconds. */
function secondsUsed(pid?: number): number {
  if (process.platform === 'linux') {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ').slice(11);
    return (Number(user) + Number(system)) / 100;
  }
  const time = execFileSync('ps', ['-o', 'time=', '-p', String(pid)], { encoding: 'utf8' });
  return time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
}

/** Half are one-off, and half weekly with few patterns alike. None is due for a day. */
function writeJobs(vault: string, device: string, count: number): void {
  const folder = join(vault, 'Vaultroom/Schedules/assistant');
  const created = new Date().toISOString();
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < count; index++) {
    const weekday = (new Date().getUTCDay() + 3 + (index % 3)) % 7;
    const when =
      index % 2
        ? { cron: `${index % 59} ${index % 23} * * ${weekday}` }
        : { at: new Date(Date.now() + 2 * DAY_MS + index * 600_000).toISOString().slice(0, 16) };
    const timeZone = ZONES[(index >> 1) % ZONES.length];
    const properties = { type: 'job', id: `j${index}`, ...when, timeZone, conversation: 'general', device, created };
    writeFileSync(join(folder, `job ${index}.md`), formatNote(properties, `Look at order ${index}, and report.`));
  }
}

async function measure(count: number): Promise<number[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
  try {
    const product = new Product(scratch);
    mkdirSync(product.vault);
    await product.run('init');
    writeJobs(product.vault, new Device(product.vault, { VAULTROOM_HOME: join(scratch, 'device') }).name, count);
    const alone = await timed(() => product.run('jobs', 'list', '--json'));
    const { ms: start, result: bridge } = await timed(() => product.serve());
    try {
      const first = await timed(() => bridge.session.request('jobs', { states: ['waiting'], limit: 50 }));
      if (first.result.total !== count) throw new Error(`Only ${first.result.total} of ${count} jobs are waiting.`);
      // The first index and the watcher's start are not idling.
      await bridge.session.request('doctor', {});
      await sleep(3 * SETTLE_MS);
      const before = secondsUsed(bridge.pid);
      await sleep(IDLE_SECONDS * 1000);
      const idle = (100 * (secondsUsed(bridge.pid) - before)) / IDLE_SECONDS;
      const lists: number[] = [];
      for (let run = 0; run < 9; run++)
        lists.push((await timed(() => bridge.session.request('jobs', { limit: 50 }))).ms);
      const command = await timed(() => product.run('jobs', 'list', '--json'));
      return [count, idle, start, start + first.ms, percentile(lists, 0.5), command.ms, alone.ms];
    } finally {
      await bridge.close();
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

printTable([
  ['Jobs', 'Idle, % of a core', 'Listening, ms', 'All read, ms', 'View’s list, ms', 'jobs list, ms', 'No bridge, ms'],
  await measure(10),
  await measure(10_000),
]);
