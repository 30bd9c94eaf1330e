// Logins here are made-up files in a scratch home, and the server that renews one is on loopback.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RECIPES } from '../../bridge/harness/acp/recipes/recipes.ts';
import { scratchFolder } from '../support/folders.ts';
import { vaultWithHarness } from './support/harness-vault.ts';
import { HARNESSES, harnessEnvironment, KEY } from './support/programs.ts';

const LATER = Date.UTC(2100, 0);
const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`;
const tokens = { id_token: jwt({}), access_token: jwt({ exp: 1 }), refresh_token: 'first', account_id: 'me' };

const LOGINS = {
  claude: {
    '.claude/.credentials.json': JSON.stringify({
      claudeAiOauth: { accessToken: 'a', refreshToken: 'r', expiresAt: LATER, scopes: ['user:inference'] },
    }),
  },
  codex: { '.codex/auth.json': JSON.stringify({ auth_mode: 'chatgpt', tokens, last_refresh: '2020-01-01T00:00:00Z' }) },
  gemini: { '.gemini/oauth_creds.json': JSON.stringify({ access_token: 'a', refresh_token: 'r', expiry_date: LATER }) },
  opencode: { '.local/share/opencode/auth.json': JSON.stringify({ anthropic: { type: 'api', key: 'own-login' } }) },
};

function settingFor(id, files = {}, { model = undefined, command = HARNESSES[id].command } = {}) {
  const [home, scratch, cwd] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const env = harnessEnvironment(id, scratchFolder(files), 'http://127.0.0.1:1');
  const program = { id, name: id, command, args: HARNESSES[id].args };
  return { program, env, home, scratch, cwd, model, system: 'Be brief.', tools: [] };
}

/** A stand-in for a program that cannot be locked down. */
function printing(text) {
  const file = join(scratchFolder({ program: `#!/bin/sh\necho ${text}\n` }), 'program');
  chmodSync(file, 0o755);
  return file;
}

test.for(Object.keys(HARNESSES))('%s gets no key once it is signed in', async (id) => {
  const setting = settingFor(id, LOGINS[id]);
  expect(Object.values(setting.env)).toContain(KEY);
  expect(JSON.stringify(await RECIPES[id].launch(setting))).not.toContain(KEY);
});

test('a login that Codex renews stays the person’s own', async () => {
  const server = createServer((_request, response) =>
    response.end(JSON.stringify({ ...tokens, access_token: jwt({ exp: LATER / 1000 }), refresh_token: 'second' })),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const setting = settingFor('codex', LOGINS.codex);
  const { env } = await RECIPES.codex.launch(setting);
  // Without our catalogue it asks for the list of models, and renews its login first.
  rmSync(join(env.CODEX_HOME, 'config.toml'));
  const renewal = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `http://127.0.0.1:${server.address().port}` };
  await new Promise((resolve) =>
    execFile('codex', ['debug', 'models'], { cwd: setting.cwd, env: { ...env, ...renewal } }, resolve),
  );
  expect(readFileSync(join(setting.env.HOME, '.codex/auth.json'), 'utf8')).toContain('"second"');
});

test('opencode keeps the providers in the person’s settings', async () => {
  const home = scratchFolder({
    '.config/opencode/key.txt': 'own-key',
    '.config/opencode/opencode.jsonc': `{
      // At work
      "provider": { "anthropic": { "options": { "apiKey": "{file:key.txt}", "headers": { "x-team": "{env:TEAM}" } } }, },
    }`,
  });
  const { client, model } = await vaultWithHarness('opencode', { home, env: { TEAM: 'keepers' } });
  expect(await client.ask('Hello')).toMatchObject([{ text: 'Hello.' }]);
  expect(model.requests[0].raw).toContain('"x-api-key":"own-key"');
  expect(model.requests[0].raw).toContain('"x-team":"keepers"');
});

test.for(Object.keys(HARNESSES))('%s does not start when too old, or with a model that is no name', async (id) => {
  const { launch } = RECIPES[id];
  await expect(launch(settingFor(id, {}, { command: printing('0.9.0') }))).rejects.toThrow('0.9.0 is too old');
  for (const model of ['{file:notes.md}', '--yolo'])
    await expect(launch(settingFor(id, {}, { model }))).rejects.toThrow('is not the name of a model');
});

test('Codex does not start without its catalogue', async () => {
  const setting = settingFor('codex', {}, { command: printing('9.0.0') });
  await expect(RECIPES.codex.launch(setting)).rejects.toThrow('it did not list its models');
});
