import { once } from 'node:events';
import { createServer } from 'node:http';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describeFault } from '../../bridge/harness/failure.ts';
import { startModel } from '../support/model-server.ts';
import { makeHarness } from './turn.ts';

const KEY = 'plainwords-of-a-private-kind';

test.each([
  [401, `Incorrect API key provided: ${KEY}`, /refused the key.*vaultroom model local\/test --key/],
  [400, 'API key not valid. Please pass a valid API key.', /refused the key/],
  [403, 'Country not supported', /refused access.*Country not supported/],
  [402, 'Pay up', /no credit.*Add credit/],
  [429, { message: 'You exceeded your current quota', code: 'insufficient_quota' }, /no credit/],
  [400, 'Your credit balance is too low to access the API', /no credit/],
  [404, 'model "test" not found, try pulling it first', /does not have the model test.*Load it/],
  [404, 'Not Found', /ends in \/v1/],
  [400, 'registry.ollama.ai/library/gemma3:4b does not support tools', /cannot call tools/],
  [
    400,
    `Bad\nheader ${KEY} at https://me:hunter2@example.com/x?key=hunter2`,
    /HTTP 400: Bad header \(hidden\) at https:\/\/example.com\)/,
  ],
])('a %i (%j) is one line with the fix, after one request', async (status, error, expected) => {
  const model = await startModel(() => ({ status, error }));
  const { end, failure, usage } = await makeHarness({ ...model.env, VAULTROOM_API_KEY: KEY }).turn();
  expect({ end, usage }).toEqual({ end: 'failed', usage: undefined });
  expect(failure).toMatch(expected);
  expect(failure).not.toMatch(/\n|plainwords|hunter2/);
  expect(model.requests).toHaveLength(1);
});

test('a server that is down is named by its origin alone', async () => {
  const model = await startModel();
  await model.close();
  const { failure } = await makeHarness({ VAULTROOM_BASE_URL: model.url.replace('/v1', '/private/v1') }).turn();
  expect(failure).toContain(`${new URL(model.url).origin} cannot be reached`);
  expect(failure).not.toContain('private');
});

test('an address that serves a web page is not retried', async () => {
  let requests = 0;
  const server = createServer(
    (_, response) => (requests++, response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hello</p>')),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { failure } = await makeHarness({ VAULTROOM_BASE_URL: `127.0.0.1:${server.address().port}` }).turn();
  expect(failure).toContain('at that address');
  expect(requests).toBe(1);
});

test.each([
  ['local/test', /no server address.*--base-url/],
  ['openai/gpt-4o', /no key.*--key.*OPENAI_API_KEY/],
  ['openai/gpt4o', /no model "gpt4o".*openai\/gpt-4o/],
  ['ollama/llama3', /no provider "ollama".*local\/<model id>/],
])('%s fails before any request', async (model, expected) => {
  expect((await makeHarness().turn({ model })).failure).toMatch(expected);
});

test('no way of echoing a key gets it into the line', async () => {
  const echoes = [
    (key) => key,
    (key) => JSON.stringify({ message: `(${key})` }),
    (key) => `${key.slice(0, 6)}****${key.slice(-4)}`,
    (key) => `${key.slice(0, 10)}...`,
    encodeURIComponent,
  ];
  await fc.assert(
    fc.property(
      fc.stringMatching(/^[A-Z]{6}[\w+/=.-]{6,60}$/),
      fc.constantFrom(...echoes),
      fc.string({ maxLength: 300 }),
      (key, echo, before) => {
        const connection = { name: 'local/test', server: 'The server', secrets: () => [key] };
        const line = describeFault({ kind: 'other', detail: `${before} ${echo(key)}\nmore`, tookMs: 0 }, connection);
        expect(line).not.toContain(key.slice(0, 6));
        expect(line).not.toContain('\n');
      },
    ),
  );
});
