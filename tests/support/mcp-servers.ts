import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './folders.ts';
import { testServer } from './mcp-server.mjs';

export const KEY = 'hush-hush';

/** The test server as a program. `mood` holds from its next start. */
export function programServer(mood = '') {
  const folder = scratchFolder({ record: '', mood });
  const [RECORD, MOOD] = [join(folder, 'record'), join(folder, 'mood')];
  const lines = () => readFileSync(RECORD, 'utf8').split('\n');
  const pids = () => lines().flatMap((line) => (line.startsWith('pid ') ? Number(line.slice(4)) : []));
  const args = [fileURLToPath(new URL('mcp-server.mjs', import.meta.url))];
  return {
    definition: { command: process.execPath, args, env: { RECORD, MOOD, API_KEY: KEY } },
    ...{ lines, pids },
    running: () => pids().filter(isRunning),
    mood: (next) => writeFileSync(MOOD, next),
  };
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The test server on loopback, behind a bearer key. */
export async function httpServer() {
  const [sessions, lines] = [new Map(), []];
  const server = createServer(async (request, response) => {
    const { authorization, 'mcp-session-id': id } = request.headers;
    if (authorization !== `Bearer ${KEY}`) return response.writeHead(401).end(`${authorization} is wrong`);
    if (id) return sessions.has(id) ? sessions.get(id).handleRequest(request, response) : response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    });
    await testServer((line) => lines.push(line), { key: KEY }).connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, sessions, lines, close };
}
