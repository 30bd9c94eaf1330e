import { expect, test } from 'vitest';
import { endpointEmbedder } from '../../bridge/models/embedding-endpoint.ts';
import { startEmbeddings, vectorOf } from '../support/embedding-server.ts';

async function setUp() {
  const server = await startEmbeddings();
  const embedder = endpointEmbedder({ address: server.url, id: 'small', key: 'sk-secret', keyFix: 'Give the key.' });
  const embed = (texts, urgent = false) => embedder.embed(texts, { urgent, signal: new AbortController().signal });
  return { server, embed };
}
const vectors = (...texts) => texts.map((text) => Float32Array.from(vectorOf(text)));

test('vectors come in the order of the texts, and half a character is never sent', async () => {
  const { server, embed } = await setUp();
  expect(await embed(['one', 'two \ud83d'])).toEqual(vectors('one', 'two'));
  expect(server.requests).toEqual([
    { url: '/v1/embeddings', authorization: 'Bearer sk-secret', model: 'small', input: ['one', 'two \ufffd'] },
  ]);
});

test('429 and 503 are tried again, but not for a query', async () => {
  const { server, embed } = await setUp();
  const answers = [{ status: 429, headers: { 'retry-after': '0' } }, { status: 503 }, undefined, { status: 503 }];
  server.answer = () => answers.shift();
  expect(await embed(['one'])).toEqual(vectors('one'));
  await expect(embed(['one'], true)).rejects.toThrow('answered HTTP 503');
  expect(server.requests).toHaveLength(4);
});

test.each([
  [400, "This model's maximum context length is 8192 tokens"],
  [413, 'batch size 3 > maximum allowed batch size 2'],
  [500, 'input is too large to process. increase the physical batch size'],
])('what is refused with %i is split, and a long text is cut', async (status, message) => {
  const { server, embed } = await setUp();
  server.answer = ({ input }) => input.join('').length > 300 && { status, body: { error: { message } } };
  expect(await embed(['one', 'long '.repeat(200), 'two'])).toEqual(vectors('one', 'long '.repeat(50), 'two'));
});

test('a text that is refused whatever its length costs only itself', async () => {
  const { server, embed } = await setUp();
  server.answer = ({ input }) => input.includes('odd') && { status: 400 };
  expect(await embed(['one', 'odd'])).toEqual([...vectors('one'), new Float32Array()]);
});

test.each([
  [{ status: 401 }, 'refused the request. Give the key.'],
  [{ status: 404, body: { error: 'no model for sk-secret' } }, 'HTTP 404: no model for …. Check the address'],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'HTTP 307'],
  [{ body: { data: [] } }, 'gave no vector for each text'],
])('%j is an error that says what to do, at once', async (answer, message) => {
  const { server, embed } = await setUp();
  server.answer = () => answer;
  await expect(embed(['one'])).rejects.toThrow(message);
  expect(server.requests).toHaveLength(1);
});
