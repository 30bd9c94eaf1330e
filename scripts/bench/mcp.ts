// npm run bench -- mcp [VAULT] [--times 1,10] [--queries 300] [--seed 1]
// Times search_room through `vaultroom mcp`. Each peer runs in this process, and is charged one MCP ping a query.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { makeNotes, makeQueries, readNotes, seeded, writeNotes } from './corpus.ts';
import { percentile, printTable, timed } from './measure.ts';
import { Product, SETTLE_MS } from './product.ts';
import { ENGINES } from './search-engines.ts';

const SEEDED_NOTES = 6500;
const PEERS = ['MiniSearch', 'SQLite FTS5'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    times: { type: 'string', default: '1,10' },
    queries: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
  },
});
const random = seeded(Number(values.seed));
const notes = positionals[0] === undefined ? makeNotes(SEEDED_NOTES, random) : readNotes(positionals[0]);
const [warmUp, queries] = [1, 2].map(() => makeQueries(notes, Number(values.queries), random));

for (const copies of values.times.split(',').map(Number)) {
  const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
  await compare(scratch, copies).finally(() => rmSync(scratch, { recursive: true, force: true }));
}

async function compare(scratch: string, copies: number): Promise<void> {
  const product = new Product(scratch);
  for (let copy = 1; copy <= copies; copy++) writeNotes(join(product.vault, `Copy ${copy}`), notes);
  await product.run('init');

  const throughMcp = async () => {
    const mcp = await product.mcp();
    await mcp.call('search_room', { query: 'first' });
    await sleep(SETTLE_MS);
    const figures = await measure((query) => mcp.call('search_room', { query }));
    const [ping = NaN] = await measure(() => mcp.client.ping());
    await mcp.client.close();
    return { figures, ping };
  };
  const alone = await throughMcp();
  const bridge = await product.serve();
  const relayed = await throughMcp();
  await bridge.close();

  const peers: { name: string; figures: number[] }[] = [];
  for (const [name, start] of [...ENGINES].filter(([engine]) => PEERS.includes(engine))) {
    const peer = await start(product.vault, scratch, false);
    peers.push({ name, figures: (await measure((query) => peer.search(query))).map((ms) => ms + alone.ping) });
  }
  const fastest = [0, 1].map((column) => Math.min(...peers.map(({ figures }) => figures[column] ?? NaN)));
  const ratios = (figures: number[]) => figures.map((ms, column) => (fastest[column] ?? NaN) / ms);

  process.stdout.write(
    `\n${(notes.length * copies).toLocaleString('en')} notes. A ping takes ${alone.ping.toFixed(2)} ms.\n\n`,
  );
  printTable([
    ['Through MCP', 'p50, ms', 'p95, ms', 'Faster peer ÷ p50', 'Faster peer ÷ p95'],
    ['Vaultroom, no bridge', ...alone.figures, ...ratios(alone.figures)],
    ['Vaultroom, by way of the bridge', ...relayed.figures, ...ratios(relayed.figures)],
    ...peers.map(({ name, figures }) => [name, ...figures]),
  ]);
}

/** p50 and p95, after as many other queries. */
async function measure(ask: (query: string) => unknown): Promise<number[]> {
  for (const query of warmUp ?? []) await ask(query);
  const times: number[] = [];
  for (const query of queries ?? []) times.push((await timed(() => ask(query))).ms);
  return [0.5, 0.95].map((share) => percentile(times, share));
}
