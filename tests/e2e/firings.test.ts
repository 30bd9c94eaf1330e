import { expect, test } from 'vitest';
import { connectMcp, connectSocket, transcriptOf } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { agentNote, askedIn, calls, isTask, until } from '../support/errands.ts';
import { startModel } from '../support/model-server.ts';

const kinds = (vault) => transcriptOf(vault).messages.map(({ kind }) => kind);

async function start(respond, properties = '') {
  const model = await startModel(respond);
  const vault = await makeVault(agentNote(properties), model.env);
  const bridge = await vault.serve();
  const client = await connectSocket(bridge);
  const call = (name, args, channel) => client.request('callTool', { name: `scheduler__${name}`, args, channel });
  const yearly = async (args) =>
    (await call('schedule', { message: 'Check', cron: '0 6 29 2 *', ...args })).structured.id;
  const run = (id) => client.request('changeJob', { id, action: 'run' });
  const ends = (outcome, through = client) =>
    until(async () => expect((await through.request('jobs')).jobs.map(({ last }) => last?.outcome)).toContain(outcome));
  return { model, vault, bridge, client, call, yearly, run, ends };
}

test('a reminder fires in its conversation, as the schedule and in the agent’s zone', async () => {
  const remind = { name: 'scheduler__schedule', args: { message: 'Say: tea', in: '1s' } };
  const { model, vault, client } = await start(
    (request) => (askedIn(request) === 'Say: tea' ? 'Tea!' : calls(request, [remind], 'Will do.')),
    'timeZone: Asia/Kathmandu',
  );
  await client.ask('Remind me');
  expect(model.requests[1].toolResults[0]).toMatch(/\+05:45[^]*only while Obsidian or "vaultroom serve" is open/);
  await until(() => expect(kinds(vault).toSorted()).toEqual(['agent', 'agent', 'person', 'schedule']));
  const { messages } = transcriptOf(vault);
  const { id, meta } = messages.find(({ kind }) => kind === 'schedule');
  expect(messages.at(-1)).toMatchObject({ text: 'Tea!', meta: { re: id, job: meta.job, firing: meta.firing } });
  expect(model.requests.at(-1).prompt).toMatch(/Asia\/Kathmandu[^]*The person is not speaking[^]*from="Schedule"/);
});

test('a failed firing adds no notice, and its next try adds no second message', async () => {
  const { model, vault, yearly, run, ends } = await start(() => ({ status: 401, error: 'No' }));
  const id = await yearly({ answer: 'nowhere' });
  await run(id);
  await ends('failed');
  expect(kinds(vault)).toEqual(['schedule']);
  model.respond = () => 'Fine.';
  await run(id);
  await ends('answered');
  expect(transcriptOf(vault).messages.map(({ kind, meta }) => [kind, meta.quiet])).toEqual([
    ['schedule', true],
    ['agent', true],
  ]);
});

test.each(['SIGKILL', 'SIGTERM'])('a firing cut off by %s runs again once', async (signal) => {
  const { model, vault, bridge, yearly, run, ends } = await start(() => ({ text: 'Half', hang: true }));
  await run(await yearly());
  await until(() => expect(model.requests).toHaveLength(1));
  await bridge.kill(signal);
  model.respond = () => 'NO_REPLY';
  await ends('silent', await connectSocket(await vault.serve()));
  expect([kinds(vault), model.requests.length]).toEqual([['schedule'], 2]);
});

test('a firing lasts until its subagents are in, through a crash', async () => {
  let hangs = true;
  const { model, vault, bridge, yearly, run, ends } = await start((request) => {
    if (isTask(request)) return { text: 'Result', hang: hangs };
    return askedIn(request) === 'Result'
      ? 'Briefing.'
      : calls(request, [{ name: 'scheduler__task', args: { task: 'Dig' } }], 'Started.');
  });
  await run(await yearly());
  await until(() => expect([kinds(vault), model.requests.length]).toEqual([['schedule', 'agent'], 3]));
  await bridge.kill('SIGKILL');
  hangs = false;
  await ends('answered', await connectSocket(await vault.serve()));
  expect(transcriptOf(vault).messages.map(({ text }) => text)).toEqual(['Check', 'Started.', 'Result', 'Briefing.']);
});

test('a job can cancel itself, and still give its reply', async () => {
  let id;
  const { vault, client, yearly, run } = await start((request) =>
    calls(request, [{ name: 'scheduler__cancel', args: { id } }], 'It has arrived.'),
  );
  await run((id = await yearly()));
  await until(() => expect(transcriptOf(vault).messages.at(-1).text).toBe('It has arrived.'));
  expect((await client.request('jobs')).jobs).toEqual([]);
});

test('past perDay the tool says so, and a person is still answered', async () => {
  const { client, call, yearly, run, ends } = await start(() => 'Fine.', 'perDay: 1');
  await run(await yearly());
  await ends('answered');
  expect((await call('schedule', { message: 'More', in: '1s' })).text).toMatch(/Nothing fires today.*perDay/);
  expect(await client.ask('Hello')).toMatchObject([{ text: 'Fine.' }]);
});

test('a conversation neither sees nor cancels another’s jobs', async () => {
  const { client, call, yearly } = await start();
  const id = await yearly();
  const { channel } = (await client.request('createThread', { title: 'Other' })).thread;
  expect((await call('list', {}, channel)).structured.jobs).toEqual([]);
  expect((await call('cancel', { id }, channel)).isError).toBe(true);
  expect((await call('list', {})).structured.jobs).toMatchObject([{ id }]);
  await call('cancel', { id });
  expect((await call('list', {})).structured.jobs).toEqual([]);
});

test('with schedulerAsk nothing happens before the person’s yes', async () => {
  const { client, call } = await start(() => 'NO_REPLY', 'schedulerAsk: true');
  async function answered(answer, name, args) {
    const result = call(name, args);
    await until(async () => expect((await client.request('permissions')).requests).toHaveLength(1));
    const [{ id }] = (await client.request('permissions')).requests;
    await client.request('answerPermission', { id, answer });
    return result;
  }
  const job = { message: 'Check', in: '2h' };
  expect((await answered('deny', 'schedule', job)).isError).toBe(true);
  expect((await answered('deny', 'task', { task: 'Dig' })).isError).toBe(true);
  expect((await call('list', {})).structured).toEqual({ jobs: [], subagents: [] });
  const { id } = (await answered('allow', 'schedule', job)).structured;
  await answered('deny', 'cancel', { id });
  expect((await call('list', {})).structured.jobs).toMatchObject([{ id }]);
});

test('scheduler: false removes the four tools, and with no bridge MCP can still schedule', async () => {
  const names = ({ tools }) => tools.map(({ name }) => name).filter((name) => name.startsWith('scheduler__'));
  const off = await connectMcp(await makeVault(agentNote('scheduler: false')));
  expect(names(off)).toEqual([]);
  expect((await off.call('scheduler__list', {})).isError).toBe(true);
  const on = await connectMcp(await makeVault());
  expect(names(on)).toHaveLength(4);
  const { id } = await on.call('scheduler__schedule', { message: 'Check', in: '2h' });
  expect((await on.call('scheduler__list', {})).jobs).toMatchObject([{ id, state: 'waiting' }]);
});
