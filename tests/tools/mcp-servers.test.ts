import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Permissions } from '../../bridge/access/permissions.ts';
import { Device } from '../../bridge/device/device.ts';
import { parseDefinition, parsePasted } from '../../bridge/tools/outside/definition.ts';
import { serverName, toolName } from '../../bridge/tools/outside/names.ts';
import { plainSchema } from '../../bridge/tools/outside/schema.ts';
import { hideInFailure, hideInResult, whereOf } from '../../bridge/tools/outside/secrets.ts';
import { McpServers } from '../../bridge/tools/outside/servers.ts';
import { scratchFolder } from '../support/folders.ts';
import { KEY, programServer } from '../support/mcp-servers.ts';

const AGENT = { id: 'assistant' };
const eventually = (read) => expect.poll(read, { timeout: 20_000 });

async function open(server, timing = {}, more = {}) {
  const device = new Device(scratchFolder(), process.env);
  const permissions = new Permissions({ device, publish() {}, isReachable: true });
  const start = () => {
    const servers = new McpServers(
      { device, env: process.env, permissions },
      { waitMs: 30_000, retryMs: 60_000, idleMs: 60_000, ...timing },
    );
    onTestFinished(() => servers.close());
    const begun = [];
    const turn = { message: { id: 'm' }, begins: (_text, changes) => begun.push(changes) };
    const context = { gate: { agent: AGENT }, conversation: { id: 'general' }, turn, again() {} };
    const call = (tool) =>
      servers
        .toolsFor(AGENT)
        .find(({ name }) => name === `demo__${tool}`)
        .run({ text: 'Hi' }, context);
    return { servers, call, begun };
  };
  const first = start();
  first.servers.add([['demo', { ...server.definition, ...more }]], ['assistant']);
  await first.servers.check();
  return { ...first, device, permissions, restart: () => first.servers.close().then(start) };
}

describe('a server’s life', () => {
  test('it is closed when idle, and listing its tools starts nothing', async () => {
    const server = programServer();
    const { restart } = await open(server, { idleMs: 20 });
    await eventually(server.running).toEqual([]);
    const { servers, call } = await restart();
    expect([servers.toolsFor(AGENT).length, servers.list()[0].state]).toEqual([10, 'idle']);
    expect((await call('echo')).text).toContain('Hi');
  });

  test.each([
    ['dead', 'It exited with code 1. It said: Error: [hidden] was refused'],
    ['garbage', 'What it prints is not MCP'],
  ])('a %s one says why, is left alone for a while, and works when checked again', async (mood, why) => {
    const server = programServer();
    const { restart, device } = await open(server);
    const { servers, call } = await restart();
    server.mood(mood);
    await expect(call('echo')).rejects.toThrow(why);
    await expect(call('echo')).rejects.toThrow(why);
    expect(server.pids()).toHaveLength(2);
    expect(readFileSync(device.path('bridge.log'), 'utf8')).not.toContain(KEY);
    server.mood('');
    await servers.check();
    expect((await call('echo')).text).toContain('Hi');
  });

  test('one that never worked is tried again when its agent next needs tools', async () => {
    const server = programServer('dead');
    const { servers } = await open(server, { retryMs: 0 });
    server.mood('');
    await eventually(() => servers.toolsFor(AGENT)).toHaveLength(10);
  });

  test('a call waits only so long for a start, or for an answer', async () => {
    const server = programServer();
    const first = await open(server, { waitMs: 50 }, { timeoutSeconds: 0.05 });
    await expect(first.call('wait')).rejects.toThrow('did not answer in time');
    const { call } = await first.restart();
    server.mood('silent');
    await expect(call('echo')).rejects.toThrow('SERVER_WAIT_SECONDS');
  });

  test('a call counts as a change once it is allowed, and “always” ends with a hand edit of the command', async () => {
    const { servers, call, begun, device, permissions } = await open(programServer());
    const send = async () => {
      begun.length = 0;
      const sent = call('send');
      await eventually(() => permissions.requests()).toHaveLength(1);
      expect(begun).toEqual([false]);
      permissions.answer(permissions.requests()[0].id, 'always');
      await sent;
      expect(begun).toEqual([false, true]);
    };
    await send();
    const file = JSON.parse(readFileSync(device.path('mcp-servers.json'), 'utf8'));
    file.mcpServers.demo.args.push('other');
    device.writeJson('mcp-servers.json', file);
    await servers.check();
    await send();

    writeFileSync(device.path('mcp-servers.json'), `{"${KEY}`);
    expect(servers.toolsFor(AGENT)).toEqual([]);
    expect(() => servers.list()).toThrow('it is not valid JSON');
  });

  test('a missing program is named as the cause', async () => {
    const { servers } = await open(programServer(), {}, { command: '/nowhere/server' });
    expect(servers.list()[0].problem).toContain('not found');
  });
});

describe('pasted JSON', () => {
  const entry = '"My_Server": {"command": "npx", "env": {"PORT": 80}}';
  test.each([
    `{"mcpServers": {${entry}}}`,
    `{"mcp": {"servers": {${entry}}}}`,
    `\uFEFF${entry},\r\n`,
    `\`\`\`json\n{${entry}, "off": {"disabled": true}}\n\`\`\``,
  ])('%j', (json) => {
    expect(parsePasted(json)).toEqual([['my-server', { command: 'npx', args: [], env: { PORT: '80' } }]]);
  });

  test.each([
    [`{"a": {"url": "${KEY}"}}`, 'must start with http'],
    [`{"a": {"url": "https://me:${KEY}@example.com"}}`, 'no user or password'],
    [`{"a": {"url": "https://example.com", "headers": {"K": "${KEY}\\nB: c"}}}`, 'one line'],
    [`{"a": {"command": ${KEY}}}`, 'not a valid JSON'],
    ['{"a": {"command": "x", "env": {"K": "${input:key}"}}}', 'placeholder'],
    ['{"a": {"type": "sse", "url": "https://example.com"}}', 'Streamable HTTP'],
    ['{"command": "x"}', 'Give it a name'],
  ])('%s is refused without being quoted', (json, why) => {
    expect(() => parsePasted(json)).toThrow(why);
    expect(() => parsePasted(json)).not.toThrow(KEY);
  });
});

test('names suit every provider, and never meet', () => {
  const tools = ['a.b', 'a_b', 'a/b', '搜索', '查找', 'read_more', `${'x'.repeat(90)}1`, `${'x'.repeat(90)}2`];
  const servers = ['scheduler', '@acme/Café Server', '1password', 'a__b', 'a'].map(serverName);
  const names = servers.flatMap((server) => [...tools.map((tool) => toolName(server, tool)), `${server}__read_more`]);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(/^(?!scheduler__)[a-z][\w-]{0,47}$/);
});

test.each([
  { command: 'npx', args: ['-y', 'server', '--api-key', KEY] },
  { command: 'server', args: [`--token=${KEY}`] },
  { command: 'server', args: [`postgres://me:${KEY}@db/x`] },
  { command: 'npx', args: ['remote', '--header', `Authorization: Bearer ${KEY}`] },
  { url: `https://example.com/mcp?apiKey=${KEY}` },
])('a key in %j is hidden', (given) => {
  const definition = parseDefinition('a', given);
  expect([whereOf(definition), hideInFailure(definition, KEY), hideInResult(definition, KEY)].join()).not.toContain(
    KEY,
  );
});

test('odd schemas become plain objects', () => {
  const text = { type: 'string' };
  for (const odd of [undefined, true, [], { type: 'string' }])
    expect(plainSchema(odd)).toEqual({ type: 'object', properties: {} });
  expect(plainSchema({ oneOf: [{ properties: { a: text }, required: ['a'] }, { properties: { b: text } }] })).toEqual({
    type: 'object',
    properties: { a: text, b: text },
  });
  expect(
    plainSchema({
      allOf: [{ $ref: '#/$defs/node' }],
      required: ['list', 'absent'],
      $defs: {
        node: {
          properties: { next: { $ref: '#/$defs/node' }, list: { type: 'array' }, id: { ...text, pattern: '(?P<x>' } },
        },
      },
    }),
  ).toEqual({
    type: 'object',
    properties: { next: {}, list: { type: 'array', items: {} }, id: { ...text, description: '(pattern: "(?P<x>")' } },
    required: ['list'],
  });
  const level = (at) => ({
    properties: Object.fromEntries([...'abcdefgh'].map((key) => [key, { $ref: `#/$defs/${at + 1}` }])),
  });
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [at, level(at)]));
  expect(JSON.stringify(plainSchema({ $ref: '#/$defs/0', $defs })).length).toBeLessThan(50_000);
});
