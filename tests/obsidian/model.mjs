// A scripted model on loopback. A message that ends in `call <tool> <JSON>` makes it call that tool and say the result.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Time for a test to get from the composer to a note before the tool runs. */
const THINKING_MS = 3000;

const textOf = ({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'));

async function answer({ messages }) {
  const last = messages.at(-1);
  if (last.role === 'tool') return { content: `Result: ${textOf(last)}` };
  const [, name, args] = /call (\w+) (\{.*\})\s*$/.exec(textOf(last)) ?? [];
  if (!name) return { content: 'Hello from loopback.' };
  await sleep(THINKING_MS);
  return { tool_calls: [{ index: 0, id: 'call', type: 'function', function: { name, arguments: args } }] };
}

export async function startModel() {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.end(JSON.stringify({ data: [{ id: 'test' }] }));
    const delta = await answer(await json(request));
    const choices = [{ index: 0, delta, finish_reason: delta.tool_calls ? 'tool_calls' : 'stop' }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ id: 'chat', choices })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close().closeAllConnections() };
}
