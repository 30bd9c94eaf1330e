import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { connectMcp, connectSocket, transcriptOf } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const SCHEDULES = 'Vaultroom/Schedules/assistant';
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const kinds = (vault) => transcriptOf(vault).messages.map(({ kind }) => kind);
const notes = (vault) => readdirSync(join(vault.folder, SCHEDULES));

/** A vault with a job that is due in a second, made while no bridge runs. */
async function withJob(respond) {
  const model = await startModel(respond);
  const vault = await makeVault({}, model.env);
  const { call } = await connectMcp(vault);
  expect((await call('scheduler__schedule', { message: 'Water the plants.', in: '1s' })).isError).toBeFalsy();
  return { model, vault };
}

/** Starts a bridge, waits until it has no job left to fire, and kills it. */
async function drain(vault) {
  const bridge = await vault.serve();
  const { request } = await connectSocket(bridge);
  await eventually(async () =>
    expect((await request('jobs')).jobs.filter(({ state }) => state !== 'done')).toEqual([]),
  );
  const { jobs } = await request('jobs');
  await bridge.kill();
  return jobs;
}

test.each(['SIGKILL', 'SIGTERM'])('a firing cut off by %s runs again, with no second message', async (signal) => {
  const { model, vault } = await withJob(() => ({ text: 'Half a', hang: true }));
  const bridge = await vault.serve();
  await eventually(() => expect(model.requests).toHaveLength(1));
  await bridge.kill(signal);
  expect([kinds(vault), notes(vault).length]).toEqual([['schedule'], 1]);
  model.respond = () => 'Watered.';
  await drain(vault);
  expect([kinds(vault), model.requests.length, notes(vault)]).toEqual([['schedule', 'agent'], 2, []]);
});

test.each([0, 10, 30, 100])(
  'SIGKILL %i ms after the model is asked leaves one message and one reply',
  async (delay) => {
    const asked = Promise.withResolvers();
    const { vault } = await withJob(() => (asked.resolve(), 'Watered.'));
    const bridge = await vault.serve();
    await asked.promise;
    await sleep(delay);
    await bridge.kill();
    await drain(vault);
    expect(kinds(vault)).toEqual(['schedule', 'agent']);
  },
);

test('what a failed firing changed can be undone, and it is not run again', async () => {
  const remember = { name: 'remember', args: { title: 'Ferns', body: 'Watered.' } };
  const { vault } = await withJob(({ toolResults }) =>
    toolResults.length === 0 ? { tools: [remember] } : { status: 401, error: 'No' },
  );
  expect(await drain(vault)).toMatchObject([{ last: { outcome: 'given-up' } }]);
  const { id } = transcriptOf(vault).messages.find(({ meta }) => meta.changes);
  expect((await vault.json(['undo', id])).undone).toEqual([expect.stringContaining('ferns.md')]);
});

test('a finished job that a revert brings back does not fire again', async () => {
  const { model, vault } = await withJob(() => 'Watered.');
  const path = `${SCHEDULES}/${notes(vault)[0]}`;
  const text = readFileSync(join(vault.folder, path));
  await drain(vault);
  vault.write({ [path]: text });
  expect(await drain(vault)).toMatchObject([{ state: 'done', last: { outcome: 'answered' } }]);
  expect(model.requests).toHaveLength(1);
});

test('a running bridge follows a hand-written note, doctor names a broken one, and git gets what is written', async () => {
  const model = await startModel(() => 'Done.');
  const vault = await makeVault({}, model.env);
  const git = (...args) => execFileSync('git', args, { cwd: vault.folder, encoding: 'utf8' });
  git('init', '-q');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  await vault.json(['device', '--home']);
  await vault.json(['git', 'commit']);
  const { request } = await connectSocket(await vault.serve());
  vault.write({
    [`${SCHEDULES}/Mine.md`]: '---\r\ncron: */5 * 29 2 *\r\n---\r\nHello',
    [`${SCHEDULES}/Bad.md`]: '---\ncron: soon\n---\nHello',
  });
  await eventually(async () => expect((await request('jobs')).total).toBe(2));
  expect((await vault.run(['doctor'])).stdout).toMatch(/warn +jobs: .*Bad\.md: cron: "soon" is not valid/);
  const [{ id }] = (await request('jobs', { states: ['unapproved'] })).jobs;
  for (const action of ['approve', 'run']) await request('changeJob', { id, action });
  await eventually(() => expect(kinds(vault)).toEqual(['schedule', 'agent']));
  await eventually(() => expect(git('ls-files', SCHEDULES)).toBe(`${SCHEDULES}/Mine.md\n`));
  await request('changeJob', { id, action: 'cancel' });
  await eventually(() => expect(git('ls-files', SCHEDULES)).toBe(''));
});
