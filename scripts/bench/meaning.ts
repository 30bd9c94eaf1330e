// npm run bench -- meaning [--notes 100000] [--dimensions 384] [--queries 100]
// Times search by meaning in the built product, on seeded notes. The vectors are random and come at once from a loopback
// server, so that what is timed is ours.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { crc32 } from 'node:zlib';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { makeNotes, makeQueries, seeded, writeNotes } from './corpus.ts';
import { percentile, printTable, timed } from './measure.ts';
import { Product, SETTLE_MS } from './product.ts';

const TOPICS = 1000;
const requestSchema = z.object({ input: z.array(z.string()) });

const { values } = parseArgs({
  options: {
    notes: { type: 'string', default: '100000' },
    dimensions: { type: 'string', default: '384' },
    queries: { type: 'string', default: '100' },
  },
});

/** Half of a vector is its topic's, so that each query has passages that are close to it. */
function vectorOf(text: string): number[] {
  const [own, topic] = [seeded(crc32(text)), seeded(crc32(String(crc32(text) % TOPICS)))];
  return Array.from({ length: Number(values.dimensions) }, () => Math.round((own() + topic() - 1) * 99));
}

async function measure(product: Product, queries: string[], name: string): Promise<(string | number)[]> {
  const command = await timed(() => product.run('search', queries[0] ?? ''));
  const mcp = await product.mcp();
  const search = async (query = '') => (await timed(() => mcp.call('search_room', { query }))).ms;
  await search(queries[0]);
  await setTimeout(SETTLE_MS * 3);
  const times = [];
  for (const query of queries) times.push(await search(query));
  const narrow = [];
  for (const query of queries.slice(0, 20)) narrow.push(await search(`path:"Folder 7/" ${query}`));
  const { transport } = mcp.client;
  const pid = transport instanceof StdioClientTransport ? transport.pid : undefined;
  const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]));
  await mcp.client.close();
  return [name, percentile(times, 0.5), percentile(times, 0.95), percentile(narrow, 0.5), command.ms, kilobytes / 1000];
}

const server = createServer((request, response) => {
  void json(request).then((body) => {
    const data = requestSchema.parse(body).input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    response.end(JSON.stringify({ data }));
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = z.object({ port: z.number() }).parse(server.address());
const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
try {
  const product = new Product(scratch);
  const notes = makeNotes(Number(values.notes), seeded(1));
  const queries = makeQueries(notes, Number(values.queries), seeded(2));
  await product.run('init');
  writeNotes(product.vault, notes);
  await product.run('search', 'index');
  const off = await measure(product, queries, 'Off');
  const build = await timed(() => product.run('meaning', 'random', '--base-url', `127.0.0.1:${port}`, '--wait'));
  process.stdout.write(`${build.result.trim()}, in ${Math.round(build.ms / 1000)} s\n\n`);
  const on = await measure(product, queries, 'On');
  printTable([
    ['Meaning', 'MCP p50, ms', 'p95', 'p50 in one folder', 'Command with no bridge, ms', 'Resident, MB'],
    off,
    on,
  ]);
} finally {
  server.close().closeAllConnections();
  rmSync(scratch, { recursive: true, force: true });
}
