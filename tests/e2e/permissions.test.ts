import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Device } from '../../bridge/device/device.ts';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, eventually, liveTurn, messages, openPage } from '../support/browser.ts';
import { connectMcp, connectSocket } from '../support/clients.ts';
import { BRIDGE, makeVault, NODE } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const AGENT = '---\nid: assistant\nname: Ada\nschedulerAsk: true\n---\n\nHelp.\n';
const JOB = { message: 'Water the **ferns** <b>now</b>\u202e', in: '2d' };
const SHOWN = 'Water the **ferns** <b>now</b>⟨U+202E⟩';
const ALLOWED = [{ agent: 'assistant', key: 'web:example.org', label: 'Fetch from example.org' }];
/** util-linux's `script` gives a command a pseudo-terminal. */
const SCRIPT = process.platform === 'linux' && existsSync('/usr/bin/script');

/** Its agent schedules a message, then repeats what the tool said. */
async function askingVault() {
  const model = await startModel(
    ({ toolResults }) => toolResults.at(-1) ?? { tools: [{ name: 'scheduler__schedule', args: JOB }] },
  );
  const vault = await makeVault({ 'Vaultroom/Agents/assistant.md': AGENT }, model.env);
  const folder = `${vault.folder}/Vaultroom/Schedules/assistant`;
  const jobs = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.md')).length : 0);
  const waiting = async () => {
    await eventually(async () => (await vault.json(['permissions'])).requests).toHaveLength(1);
    return (await vault.json(['permissions', 'list'])).requests[0];
  };
  return { model, vault, jobs, waiting };
}

/** Has the agent leave "Remind me" to a subagent. */
function delegate(model) {
  const schedule = model.respond;
  const task = { name: 'scheduler__task', args: { task: 'Look after the plants' } };
  model.respond = (request) => {
    if (model.requests.length === 1) return { tools: [task] };
    return request.prompt.includes('Remind me') ? 'Noted.' : schedule(request);
  };
}

function sayAtTerminal(vault, model) {
  const child = spawn('/usr/bin/script', ['-qec', 'exec "$N" "$B" say --vault "$V" Remind me', '/dev/null'], {
    env: { ...process.env, ...model.env, SHELL: '/bin/sh', N: NODE, B: BRIDGE, V: vault.folder },
  });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const done = once(child, 'close').then(([code]) => ({ code, screen }));
  onTestFinished(() => (child.kill(), done));
  return {
    done,
    type: (keys) => child.stdin.write(keys),
    asks: (times = 1) => eventually(() => screen.split('[y/N] ').length - 1).toBe(times),
  };
}

describe.skipIf(!SCRIPT)('say at a terminal', () => {
  test.each([
    ['y\n', 1, 0],
    ['\n', 0, 0],
    ['\x04', 0, 0],
    ['\x03', 0, 1],
  ])('with no bridge, takes %j as the answer, and nothing typed ahead', async (keys, made, status) => {
    const { model, vault, jobs } = await askingVault();
    const terminal = sayAtTerminal(vault, model);
    terminal.type('yes\n');
    await terminal.asks();
    terminal.type(keys);
    const { code, screen } = await terminal.done;
    expect(screen).toContain('Ada asks in #general');
    expect(screen).toContain(SHOWN);
    expect([jobs(), code]).toEqual([made, status]);
  });

  test("with no bridge, asks a subagent's question too", async () => {
    const { model, vault, jobs } = await askingVault();
    delegate(model);
    const terminal = sayAtTerminal(vault, model);
    for (const times of [1, 2]) await terminal.asks(times).then(() => terminal.type('y\n'));
    expect([(await terminal.done).code, jobs()]).toEqual([0, 1]);
  });

  test('goes on when the request is answered elsewhere', async () => {
    const { model, vault, jobs, waiting } = await askingVault();
    await vault.serve();
    const terminal = sayAtTerminal(vault, model);
    await terminal.asks();
    await vault.json(['permissions', 'allow', (await waiting()).id]);
    expect([(await terminal.done).code, jobs()]).toEqual([0, 1]);
  });
});

test('with no terminal and no bridge, say and mcp decline at once', async () => {
  const { vault, jobs } = await askingVault();
  expect((await vault.json(['say', 'Remind me'])).replies[0].text).toContain('no bridge is running');
  const { call } = await connectMcp(vault);
  expect(await call('scheduler__schedule', JOB)).toMatchObject({
    isError: true,
    text: expect.stringContaining('vaultroom serve'),
  });
  expect(jobs()).toBe(0);
});

test('with no terminal, say prints how to answer, and the command answers once, also for mcp', async () => {
  const { vault, jobs, waiting } = await askingVault();
  await vault.serve();
  const said = vault.start(['say', '--json', 'Remind me']);
  const { id } = await waiting();
  await eventually(() => said.output.stderr).toContain(`vaultroom permissions allow ${id}`);
  expect((await vault.run(['permissions'])).stdout).toContain(SHOWN);
  expect((await vault.run(['permissions', 'allow', id, '--always'])).stderr).toContain('only be allowed once');
  await vault.json(['permissions', 'deny', id]);
  expect((await vault.run(['permissions', 'allow', id])).stderr).toContain(`No request ${id} is waiting`);
  expect(JSON.parse((await said.done).stdout).replies[0].text).toContain('declined');
  expect(jobs()).toBe(0);

  const called = (await connectMcp(vault)).call('scheduler__schedule', JOB);
  await vault.json(['permissions', 'allow', (await waiting()).id]);
  expect([(await called).isError, jobs()]).toEqual([undefined, 1]);
});

test.each(['cancels', 'quits', 'is cut off'])('a request is withdrawn when its client %s', async (how) => {
  const { vault, jobs, waiting } = await askingVault();
  const { socket, request } = await connectSocket(await vault.serve());
  const { client } = await connectMcp(vault);
  const cancel = new AbortController();
  const name = 'scheduler__schedule';
  const called = (
    how === 'is cut off'
      ? request('callTool', { name, args: JOB })
      : client.callTool({ name, arguments: JOB }, undefined, { signal: cancel.signal })
  ).catch(() => undefined);
  const { id } = await waiting();
  if (how === 'cancels') cancel.abort();
  else if (how === 'quits') await client.close();
  else socket.terminate();
  await called;
  await eventually(async () => (await vault.json(['permissions'])).requests).toEqual([]);
  expect((await vault.run(['permissions', 'allow', id])).stderr).toContain(`No request ${id} is waiting`);
  expect(jobs()).toBe(0);
});

test('a firing asks too', async () => {
  const { vault, jobs, waiting } = await askingVault();
  const socket = await connectSocket(await vault.serve());
  const called = socket.request('callTool', { name: 'scheduler__schedule', args: { message: 'Plan', in: '1s' } });
  await vault.json(['permissions', 'allow', (await waiting()).id]);
  await called;
  const request = await waiting();
  expect(request).toMatchObject({ re: expect.any(String), detail: expect.stringContaining(SHOWN) });
  await vault.json(['permissions', 'allow', request.id]);
  await eventually(() => socket.events.some(({ message }) => message?.text.startsWith('Scheduled'))).toBe(true);
  expect(jobs()).toBeGreaterThan(0);
});

describe.skipIf(!CHROMIUM)('the view', () => {
  const cardIn = (page) => page.getByRole('region', { name: 'Permission request' });

  test('shows a request as text, also after a reload, and allows, denies or stops it', async () => {
    const { vault, jobs } = await askingVault();
    const page = await openPage((await vault.serve()).url);
    const card = cardIn(page);
    await ask(page, 'Remind me');
    await card.waitFor();
    await page.reload();
    expect(await card.textContent()).toContain(SHOWN);
    await liveTurn(page).getByText('Waiting for your permission').waitFor();
    expect(await button(card, 'Always allow').count()).toBe(0);
    await button(card, 'Deny').click({ trial: true });
    expect(await violations(page, '.vr-permission')).toEqual([]);
    await button(card, 'Deny').click();
    await messages(page, 'agent').getByText('The person declined').first().waitFor();

    await ask(page, 'Again');
    await card.waitFor();
    await button(page, 'Stop').click();
    await card.waitFor({ state: 'detached' });
    expect(jobs()).toBe(0);

    await ask(page, 'Once more');
    await button(card, 'Allow').click();
    await eventually(jobs).toBe(1);
  });

  test("shows a subagent's own request in its parent's conversation", async () => {
    const { model, vault, jobs } = await askingVault();
    delegate(model);
    const page = await openPage((await vault.serve()).url);
    const card = cardIn(page);
    await ask(page, 'Remind me');
    await card.getByText('Look after the plants').waitFor();
    await button(card, 'Allow').click();
    await card.getByText('asks in a subagent’s thread of #general').waitFor();
    await button(card, 'Open').click();
    await liveTurn(page).getByText('Waiting for your permission').waitFor();
    await button(card, 'Deny').click();
    await card.waitFor({ state: 'detached' });
    expect(jobs()).toBe(0);
  });

  test('in the plugin, a request from a thread shows in the status bar, a notice and any conversation', async () => {
    const { vault, jobs, waiting } = await askingVault();
    const socket = await connectSocket(await vault.serve());
    const { thread } = await socket.request('createThread', { title: 'Plants' });
    await socket.request('post', { channel: thread.channel, text: 'Remind me' });
    await waiting();
    const { page } = await openPlugin(vault.folder, { scripts: ['status-window.ts'], isReady: false });
    await page.evaluate(() => (window.app.workspace.setLayoutReady__(), window.drawStatusBar()));
    const status = page.locator('.status-bar').getByText('1 permission request');
    const notice = page.locator('.notice').getByText('Ada asks for permission in a thread of #general');
    await Promise.all([status.waitFor(), notice.waitFor()]);

    await page.evaluate(() => window.plugin.commands__.get('open-chat').callback());
    await button(cardIn(page), 'Open').click();
    await liveTurn(page).waitFor();
    await button(cardIn(page), 'Allow').click();
    await Promise.all([status.waitFor({ state: 'hidden' }), notice.waitFor({ state: 'hidden' })]);
    await eventually(jobs).toBe(1);
  });

  test('Settings and the command list what is always allowed, and revoke it', async () => {
    const vault = await makeVault();
    const other = { ...ALLOWED[0], key: 'web:example.net', label: 'Fetch from example.net' };
    new Device(vault.folder, process.env).writeJson('permissions.json', { allowed: [...ALLOWED, other] });
    expect(await vault.json(['permissions'])).toEqual({ requests: [], allowed: [...ALLOWED, other] });
    await vault.serve();
    const { page } = await openPlugin(vault.folder, { scripts: ['settings-window.ts'] });
    await page.evaluate(() => window.openSettings());
    const tab = page.locator('#settings');
    await tab.getByText(other.label).waitFor();
    expect(await vault.json(['permissions', 'revoke', 'assistant', other.key])).toEqual({ revoked: [other] });
    await tab.getByText(other.label).waitFor({ state: 'detached' });
    await button(tab, 'Revoke').click();
    await tab.getByText('Always allowed').waitFor({ state: 'detached' });
    expect((await vault.json(['permissions'])).allowed).toEqual([]);
  });
});
