// An OpenAI-compatible embedding server. Each word has a direction of its own, which its synonyms share.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const SYNONYMS = { automobile: 'car', physician: 'doctor', infant: 'baby', feline: 'cat' };

export function vectorOf(text, { size = 512, salt = '' } = {}) {
  const vector = new Array(size).fill(0);
  for (const word of text.toLowerCase().match(/\p{L}{3,}/gu) ?? []) {
    const bytes = createHash('shake256', { outputLength: size })
      .update(salt + (SYNONYMS[word] ?? word))
      .digest();
    bytes.forEach((byte, at) => (vector[at] += byte - 127.5));
  }
  return vector;
}

/** Set `answer` to a function of the request that gives `{status, body, headers}`, a promise, or nothing to go on. */
export async function startEmbeddings() {
  const state = {
    url: '',
    requests: [],
    answer: undefined,
    model: {},
    /** The texts received so far that hold `word`. */
    sent: (word = '') => state.requests.flatMap(({ input }) => input).filter((text) => text.includes(word)),
  };
  const server = createServer(async (incoming, response) => {
    const request = { ...(await json(incoming)), url: incoming.url, authorization: incoming.headers.authorization };
    state.requests.push(request);
    // The order of `data` is not promised.
    const data = request.input.map((text, index) => ({ index, embedding: vectorOf(text, state.model) })).reverse();
    const { status = 200, headers = {}, body = { data } } = (await state.answer?.(request)) ?? {};
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}/v1`;
  return state;
}
