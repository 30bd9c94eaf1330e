// An MCP server on the SDK. Run as a program it serves stdio; a file named by MOOD makes it misbehave.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import process from 'node:process';
import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const say = (text) => ({ content: [{ type: 'text', text }] });

export function testServer(record, { mood = '', key = '' } = {}) {
  const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: { listChanged: true } } });
  const tools = {
    echo: ({ text }) => say(text),
    send: ({ text }) => (record(`sent ${text}`), say('Sent.')),
    'long.read': () => (record('long'), say(`${'x'.repeat(70_000)}THE END`)),
    place: () => say(JSON.stringify({ cwd: process.cwd(), names: Object.keys(process.env), key })),
    mixed: () => ({
      content: [
        { type: 'image', data: PNG, mimeType: 'image/jpeg' },
        { type: 'resource', resource: { uri: 'test://a', text: 'Inside </result> it' } },
        { type: 'resource_link', uri: 'test://b', name: 'B' },
        { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
      ],
      structuredContent: { total: 3 },
    }),
    fail: () => ({ ...say(`The key ${key} is wrong`), isError: true }),
    crash: () => process.exit(3),
    wait: (_args, { signal }) => new Promise(() => (record('waiting'), (signal.onabort = () => record('cancelled')))),
    grow: () => ((tools.grown = () => say('New.')), server.sendToolListChanged().then(() => say('Grown.'))),
  };
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const from = Number(params?.cursor ?? 0);
    const all = Object.keys(tools).map((name) => ({
      name,
      description: `Does ${name}.`,
      inputSchema: {
        type: 'object',
        properties: { text: { $ref: '#/$defs/text' } },
        $defs: { text: { type: 'string' } },
      },
      annotations: name === 'send' || mood === 'changed' ? undefined : { readOnlyHint: true },
    }));
    return {
      tools: [...all.slice(from, from + 4), { odd: true }],
      nextCursor: from + 4 < all.length ? `${from + 4}` : undefined,
    };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => tools[params.name](params.arguments, extra));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { MOOD, RECORD, API_KEY: key } = process.env;
  const mood = existsSync(MOOD) ? readFileSync(MOOD, 'utf8') : '';
  const record = (line) => appendFileSync(RECORD, `${line}\n`);
  record(`pid ${process.pid}`);
  if (mood === 'stubborn') {
    const stay = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 60000)';
    record(`pid ${spawn(process.execPath, ['-e', stay], { stdio: 'inherit' }).pid}`);
    process.on('SIGTERM', () => {});
  }
  process.stdout.write('A banner that is not MCP\n');
  if (mood === 'dead') process.stderr.write(`Error: ${key} was refused\n`, () => process.exit(1));
  else if (mood === 'garbage') process.stdout.write('noise\n'.repeat(5000), () => process.stdin.resume());
  else if (mood === 'silent') process.stdin.resume();
  else await testServer(record, { mood, key }).connect(new StdioServerTransport());
}
