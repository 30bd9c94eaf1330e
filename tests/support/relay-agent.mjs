// An ACP agent that leaves each answer to the test: see harness-programs.ts.
import { createInterface } from 'node:readline';

const [, , url, ...args] = process.argv;
if (args.includes('--version')) {
  process.stdout.write('99.0.0\n');
  process.exit();
}

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const post = (to, body, headers) => fetch(to, { method: 'POST', body: JSON.stringify(body), headers });
const sessions = [];
const options = ['small', 'large'].map((value) => ({ value, name: value }));

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }),
  'session/new': (params) => ({
    sessionId: String(sessions.push(params) - 1),
    configOptions: [{ id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: 'small', options }],
  }),
  'session/set_config_option'({ sessionId, value }) {
    sessions[sessionId].model = value;
    return { configOptions: [] };
  },
  async 'session/prompt'({ sessionId, prompt }) {
    const { model, mcpServers } = sessions[sessionId];
    const [server] = mcpServers;
    const asked = { prompt: prompt[0].text, model, hasTools: !!server, pid: process.pid, args };
    const { text, call, error } = await (await post(url, asked)).json();
    if (error) throw error;
    if (call) {
      const headers = [
        ...server.headers.map(({ name, value }) => [name, value]),
        ['content-type', 'application/json'],
        ['accept', 'application/json, text/event-stream'],
      ];
      await (await post(server.url, { jsonrpc: '2.0', id: 1, method: 'tools/call', params: call }, headers)).text();
    }
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
    send({ method: 'session/update', params: { sessionId, update } });
    return { stopReason: 'end_turn', usage: { inputTokens: 100, outputTokens: 20, totalTokens: 120 } };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  try {
    send({ id, result: (await methods[method]?.(params)) ?? {} });
  } catch ({ code = -32603, message }) {
    send({ id, error: { code, message } });
  }
});
