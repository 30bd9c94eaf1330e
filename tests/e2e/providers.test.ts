// Pi loads each wire format's code on first use, which a bundle can break. These run the built file.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test } from 'vitest';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';

const KEY = 'key-for-this-test';
// The AWS client speaks HTTP/2 unless told, and must not look for a cloud machine's credentials.
const ENV = { AWS_BEDROCK_FORCE_HTTP1: '1', AWS_EC2_METADATA_DISABLED: 'true' };

async function vaultOn(model, url) {
  const vault = await makeVault({}, ENV);
  await vault.json(['model', model, '--base-url', url, '--key'], { input: `${KEY}\n` });
  return vault;
}

test.each([
  'anthropic/claude-haiku-4-5',
  'openai/gpt-4o',
  'google/gemini-2.5-flash',
  'mistral/mistral-large-latest',
  'amazon-bedrock/amazon.nova-lite-v1:0',
])('%s answers', async (model) => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.onMessage('Hello', { content: 'Hello from the mock.' });
  await mock.start();
  onTestFinished(() => mock.stop());
  const vault = await vaultOn(model, mock.url);
  expect((await vault.json(['say', 'Hello'])).replies).toMatchObject([{ text: 'Hello from the mock.' }]);
});

test.each(['azure/gpt-4o', 'google-vertex/gemini-3.5-flash', 'radius/claude-fable-5', 'local/test'])(
  '%s gets its key, and its refusal leaves no key in the vault',
  async (model) => {
    const headers = [];
    const server = createServer((request, response) => {
      headers.push(JSON.stringify(request.headers));
      response.writeHead(403, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ error: { message: `${KEY} is not allowed` } }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const vault = await vaultOn(model, `http://127.0.0.1:${server.address().port}`);
    await vault.run(['say', 'Hello']);
    expect(headers.at(-1)).toContain(KEY);
    const stored = Object.values(readFiles(vault.folder)).join('\n');
    expect(stored.includes(`refused access to ${model}`)).toBe(true);
    expect(stored.includes(KEY)).toBe(false);
  },
);

test('login asks for what a provider needs besides a key, and shows no key', async () => {
  const vault = await makeVault();
  const model = ['model', 'cloudflare-workers-ai/@cf/daily-co/phonellm-mini-alpha-2'];
  expect((await vault.run(model)).stderr).toContain('vaultroom login cloudflare-workers-ai');
  const { code, stdout, stderr } = await vault.run(['login', 'cloudflare-workers-ai'], { input: `${KEY}\naccount\n` });
  expect(code, stderr).toBe(0);
  expect(stdout + stderr).not.toContain(KEY);
  await vault.json(model);
});

test("a sign-in's code is in the bundle", async () => {
  const vault = await makeVault();
  // With no input it stops at its first question, before it contacts anyone.
  const { code, stderr } = await vault.run(['login', 'openai-codex']);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/Device code login[^]*input ended/);
});
