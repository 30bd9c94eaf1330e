import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startModel } from '../support/model-server.ts';
import { makeHarness, PIXEL } from './turn.ts';

async function setUp(model) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 20,
    input_tokens: 100,
    output_tokens: 20,
    promptTokenCount: 100,
    candidatesTokenCount: 20,
  };
  mock.on({ hasToolResult: true }, { content: 'It said hi.', usage });
  mock.onMessage('Hello', {
    toolCalls: [{ name: 'echo', arguments: '{"text":"hi"}' }],
    usage,
    ...(model.startsWith('google') && { finishReason: 'stop' }),
  });
  await mock.start();
  onTestFinished(() => mock.stop());
  const { models, turn } = makeHarness();
  await models.configure({ model, key: 'test-key', baseUrl: mock.url });
  return { mock, turn: (options) => turn({ model, ...options }) };
}

describe.each(['anthropic/claude-haiku-4-5', 'openai/gpt-4o', 'google/gemini-2.5-flash', 'openrouter/openai/gpt-4o'])(
  '%s',
  (model) => {
    test('calls a tool and is priced, with no attribution', async () => {
      const { mock, turn } = await setUp(model);
      const result = await turn({ prompt: { images: [PIXEL] } });
      expect(result.failure).toBeUndefined();
      expect(result).toMatchObject({
        end: 'done',
        shown: 'It said hi.',
        calls: [{ text: 'hi' }],
        usage: { input: 200, output: 40 },
      });
      expect(result.usage.cost).toBeGreaterThan(0);
      expect(Object.keys(mock.getRequests()[0].headers).join()).not.toMatch(/referer|title|categories/i);
    });

    test('is retried after a 429 and a 5xx, and not after a wrong key', async () => {
      const { mock, turn } = await setUp(model);
      for (const status of [429, 529]) {
        mock.nextRequestError(status, { message: 'Oh dear' });
        expect(await turn()).toMatchObject({ end: 'done' });
      }
      mock.nextRequestError(401, { message: 'Who is test-key?' });
      const { failure } = await turn();
      expect(failure).toContain('refused the key');
      expect(failure).not.toContain('test-key');
    });
  },
);

test('a model known to take no images is told so, and one of known size is not sent too much', async () => {
  const server = await startModel();
  const { models, turn } = makeHarness();
  const model = 'groq/openai/gpt-oss-20b';
  await models.configure({ model, key: 'test-key', baseUrl: server.url });
  await turn({ model, prompt: { context: ['long '.repeat(200_000), 'Kept.'], images: [PIXEL, PIXEL] } });
  expect(server.requests.map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/^Kept\.\n\nHello\?\n\n.*2 images that you cannot see/),
  ]);
});
