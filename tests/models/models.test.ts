import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Keys } from '../../bridge/models/keys.ts';
import { Models } from '../../bridge/models/models.ts';
import { echo, makeHarness } from '../harness/turn.ts';
import { readFiles } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const GROQ = 'groq/openai/gpt-oss-20b';
const CLAUDE = 'anthropic/claude-haiku-4-5';
const keysSentTo = (server) => server.requests.map(({ headers }) => headers.authorization?.replace('Bearer ', ''));

describe('the list of providers', () => {
  test('starts with local, and tells which are ready', async () => {
    const ready = async (models) => (await models.providers()).filter(({ ready }) => ready).map(({ id }) => id);
    const server = await startModel();
    const { models } = makeHarness({ GROQ_API_KEY: 'k', OPENAI_API_KEY: ' ' });
    expect(await ready(models)).toEqual(['groq']);
    await models.configure({ model: 'local/test', baseUrl: server.url });
    await models.configure({ model: CLAUDE, key: 'k' });
    expect(await ready(models)).toEqual(['local', 'anthropic', 'groq']);
    const providers = await models.providers();
    expect(providers[0].models).toEqual([{ id: 'test', name: 'test' }]);
    expect(providers.filter(({ models }) => models.length).length).toBeGreaterThan(40);
  });
});

describe('configure', () => {
  test.each(['HOST', 'http://HOST', 'HTTP://HOST/', ' http://HOST/v1/ ', 'http://HOST/v1/chat/completions'])(
    'takes the address %j',
    async (typed) => {
      const server = await startModel();
      const { models, device, turn } = makeHarness();
      await models.configure({ model: 'local/org/name:7b', baseUrl: typed.replace('HOST', new URL(server.url).host) });
      expect(device.settings().baseUrl).toBe(server.url);
      await turn({ model: 'local/org/name:7b' });
      expect(server.requests[0].body.model).toBe('org/name:7b');
    },
  );

  test.each([
    [{ model: 'gpt-4o' }, /<provider>\/<model id>/],
    [{ model: 'antropic/x', key: 'k' }, /nearest are anthropic/],
    [{ model: 'anthropic/claude-haiku-4.5', key: 'k' }, /nearest are anthropic\/claude-haiku-4-5,/],
    [{ model: CLAUDE }, /no key.*ANTHROPIC_API_KEY/],
    [{ model: CLAUDE, key: 'sk-ant-oat01-hunter2' }, /subscription/],
    [{ model: CLAUDE, key: 'hunter2 hunter2' }, /Copy it again/],
    [{ model: CLAUDE, baseUrl: 'gateway.example' }, /--base-url URL --key/],
    [{ model: 'azure/gpt-4o', key: 'k' }, /address/],
    [{ model: 'local/test', key: 'k' }, /--base-url/],
    [{ model: 'local/test', baseUrl: 'ftp://example.com' }, /not an http/],
    [{ model: 'local/test', baseUrl: 'http:/example.com' }, /not an http/],
    [{ model: 'local/test', baseUrl: 'http://me:hunter2@example.com' }, /password/],
  ])('refuses %j, and stores nothing', async (setup, expected) => {
    const { models, device } = makeHarness();
    const before = readFiles(device.folder);
    const error = await models.configure(setup).catch((error) => error);
    expect(error.message).toMatch(expected);
    expect(error.message).not.toContain('hunter2');
    expect(readFiles(device.folder)).toEqual(before);
  });

  test.each(['openai-codex', 'cloudflare-workers-ai'])(
    'points to the login of %s, where a key is not enough',
    async (id) => {
      const { models } = makeHarness();
      const [first] = (await models.providers()).find((provider) => provider.id === id).models;
      await expect(models.configure({ model: `${id}/${first.id}`, key: 'k' })).rejects.toThrow(`vaultroom login ${id}`);
    },
  );

  test('stores a key privately, where it wins at once over the variable', async () => {
    const server = await startModel();
    const env = { ...server.env, VAULTROOM_API_KEY: 'variable\r' };
    const { device, turn } = makeHarness(env);
    await turn();
    await new Models(device, env).configure({ model: 'local/test', key: ' stored\n' });
    await turn();
    expect(keysSentTo(server)).toEqual(['variable', 'stored']);
    if (process.platform !== 'win32') expect(statSync(device.path('keys.json')).mode & 0o777).toBe(0o600);
  });
});

describe('a key goes only to the address that it was given for', () => {
  test('when the local address changes', async () => {
    const [first, second] = [await startModel(), await startModel()];
    const env = { VAULTROOM_API_KEY: 'variable' };
    const { models, device, turn } = makeHarness(env);
    await models.configure({ model: 'local/test', baseUrl: first.url, key: 'first' });
    await turn();
    device.changeSettings({ baseUrl: second.url });
    await turn();
    env.VAULTROOM_BASE_URL = second.url;
    await turn();
    expect([keysSentTo(first), keysSentTo(second)]).toEqual([['first'], [undefined, 'variable']]);
  });

  test("when the provider's address variable is set", async () => {
    const gateway = await startModel();
    const { models } = makeHarness({ ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_AUTH_TOKEN: 'for-the-gateway' });
    expect((await models.connect(CLAUDE)).model.baseUrl).toBe(new URL(gateway.url).origin);
    await models.configure({ model: CLAUDE, key: 'for-anthropic' });
    expect((await models.connect(CLAUDE)).model.baseUrl).toBe('https://api.anthropic.com');
  });

  test('when a gateway is left', async () => {
    const { models } = makeHarness();
    await models.configure({ model: CLAUDE, key: 'one', baseUrl: 'gateway.example' });
    await expect(models.configure({ model: CLAUDE, key: 'two' })).rejects.toThrow(
      'https://gateway.example or https://api.anthropic.com',
    );
    await models.configure({ model: CLAUDE, key: 'two', baseUrl: 'https://api.anthropic.com' });
    expect(await models.connect(CLAUDE)).toMatchObject({ ownAddress: false });
  });

  test('when the gateway changes in the middle of a turn', async () => {
    const [first, second] = [await startModel(() => echo('a')), await startModel()];
    const { models, turn } = makeHarness({ GROQ_API_KEY: 'for-groq' });
    await models.configure({ model: GROQ, key: 'first', baseUrl: first.url });
    const tool = () => models.configure({ model: GROQ, key: 'second', baseUrl: second.url }).then(() => ({ text: '' }));
    expect(await turn({ model: GROQ, tool })).toMatchObject({ end: 'failed' });
    expect(keysSentTo(first)).toEqual(['first']);
  });

  test('when the server redirects', async () => {
    const other = await startModel();
    const server = await startModel(() => ({
      status: 307,
      error: 'Moved',
      headers: { location: `${other.url}/chat/completions` },
    }));
    expect((await makeHarness(server.env).turn()).failure).toContain('HTTP 307');
    expect(other.requests).toEqual([]);
  });

  test("when OpenAI's variables are set and its client serves another provider", async () => {
    const server = await startModel();
    const variables = {
      OPENAI_API_KEY: 'hunter2',
      OPENAI_ORG_ID: 'hunter2',
      OPENAI_CUSTOM_HEADERS: 'X-Gateway-Key: hunter2',
    };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    await makeHarness({ ...variables, ...server.env }).turn();
    expect(JSON.stringify(server.requests[0].headers)).not.toContain('hunter2');
  });
});

describe('a Claude subscription', () => {
  test.each(['ANTHROPIC_OAUTH_TOKEN', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])(
    'is refused in %s',
    async (name) => {
      expect(await makeHarness({ [name]: 'sk-ant-oat01-x' }).models.check(CLAUDE)).toContain('subscription');
    },
  );

  test('is passed over for a key', async () => {
    const { models } = makeHarness({ ANTHROPIC_OAUTH_TOKEN: 'sk-ant-oat01-x', ANTHROPIC_API_KEY: 'k' });
    expect((await models.connect(CLAUDE)).keyFix).toContain('ANTHROPIC_API_KEY');
  });

  test('has no login', async () => {
    await expect(makeHarness().models.login('anthropic', {})).rejects.toThrow('subscription');
  });
});

test('check tells whether the local server is up and has the model', async () => {
  const server = await startModel();
  const { models } = makeHarness(server.env);
  expect(await models.check('local/any-name')).toBeUndefined();
  server.ids = ['llama3:latest', 'other'];
  expect(await models.check('local/llama3')).toBeUndefined();
  expect(await models.check('local/lama3')).toMatch(/does not list lama3.*llama3:latest/);
  await server.close();
  expect(await models.check('local/llama3')).toContain('cannot be reached');
});

test('two refreshes of one login take turns, and lose no key stored meanwhile', async () => {
  const keys = new Keys(makeHarness().device);
  keys.set('xai', { credential: { type: 'oauth', access: 'a', refresh: 'r', expires: 0, account: 'kept' } });
  const refresh = () => keys.at(undefined).modify('xai', (old) => sleep(20, { ...old, expires: old.expires + 1 }));
  await Promise.all([
    refresh(),
    refresh(),
    sleep(5).then(() => keys.set('groq', { credential: { type: 'api_key', key: 'k' } })),
  ]);
  expect(keys.get('xai').credential).toMatchObject({ expires: 2, account: 'kept' });
  expect(keys.get('groq').credential.key).toBe('k');
});
