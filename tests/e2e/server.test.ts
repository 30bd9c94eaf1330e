import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';

test('the page and the socket need the token, our Host and a known Origin', async () => {
  const { port, token } = await (await makeVault()).serve();
  const pageStatus = async (query, headers) => {
    const [response] = await once(
      get({ host: '127.0.0.1', port, path: `/${query}`, headers, agent: false }),
      'response',
    );
    return response.resume().statusCode;
  };
  const socketStatus = (query, headers) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/socket${query}`, { headers });
      socket
        .on('open', () => resolve(200, socket.terminate()))
        .on('error', ({ message }) => resolve(Number(message.slice(-3))));
    });
  const good = `?token=${token}`;
  const cases = [
    [good, {}, 200],
    ['', { Authorization: `Bearer ${token}` }, 200],
    [good, { Origin: 'app://obsidian.md' }, 200],
    [good, { Host: `localhost:${port}`, Origin: `http://localhost:${port}` }, 200],
    ['', {}, 401],
    ['?token=', {}, 401],
    [`${good}x`, {}, 401],
    [good, { Origin: 'https://example.com' }, 403],
    [good, { Origin: 'null' }, 403],
    [good, { Origin: 'http://localhost' }, 403],
    [good, { Host: `example.com:${port}` }, 403],
  ];
  for (const [query, headers, status] of cases) {
    expect(
      [await pageStatus(query, headers), await socketStatus(query, headers)],
      JSON.stringify([query, headers]),
    ).toEqual([status, status]);
  }
});

test.runIf(process.platform === 'linux')('the port is bound on loopback alone', async () => {
  const { port } = await (await makeVault()).serve();
  const hex = port.toString(16).toUpperCase().padStart(4, '0');
  expect(readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`\\w+(?=:${hex} 0+:0+ 0A)`, 'g'))).toEqual([
    '0100007F',
  ]);
});

test('a bad request gets its cause, and a bad frame costs only its connection', async () => {
  const bridge = await (await makeVault()).serve();
  const { request, socket } = await connectSocket(bridge);
  await expect(request('constructor')).rejects.toThrow('no request "constructor"');
  await expect(request('history', { limit: 0 })).rejects.toThrow('limit:');
  await expect(request('post', { text: 'x', channel: '../Agents' })).rejects.toThrow('There is no channel');
  await expect(request('post', { text: 'é'.repeat(500_001) })).rejects.toThrow('MESSAGE_BYTES');
  await expect(request('note', { target: '.obsidian/community-plugins.json' })).rejects.toThrow('There is no note');
  socket.send('not json');
  await once(socket, 'close');
  expect(await (await connectSocket(bridge)).request('history', { limit: 1 })).toEqual({
    messages: [],
    more: false,
    turns: [],
  });
});

test('of bridges started at once one runs, and the next keeps its address', async () => {
  const vault = await makeVault();
  const results = await Promise.allSettled([vault.serve(), vault.serve(), vault.serve()]);
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
    Array(2).fill(expect.stringContaining('already running')),
  );
  const first = results.find(({ value }) => value).value;
  expect(await vault.json(['serve', '--exit-with-stdin'])).toMatchObject({ url: first.url, attached: true });
  await first.kill();
  expect((await vault.serve()).url).toBe(first.url);
});

test('an owned bridge ends with its stdin', async () => {
  const vault = await makeVault();
  expect(await vault.json(['serve', '--exit-with-stdin'])).toMatchObject({ attached: false });
  expect((await vault.run(['doctor'])).stdout).toContain('bridge: not running');
});

test('views hear of a new channel and a broken agent with no restart', async () => {
  const vault = await makeVault();
  const { events } = await connectSocket(await vault.serve());
  vault.write({ 'Vaultroom/Channels/work/work.md': 'Plans', 'Vaultroom/Agents/new.md': 'No name' });
  await vi.waitFor(
    () =>
      expect(events.at(-1)?.room).toMatchObject({
        channels: [{ id: 'general' }, { id: 'work', topic: 'Plans', agents: ['assistant'] }],
        problems: [{ path: 'Vaultroom/Agents/new.md', message: 'name: is missing; add it' }],
      }),
    20_000,
  );
});
