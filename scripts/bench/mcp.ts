// npm run bench -- mcp [VAULT] [--times 1,10] [--queries 300] [--seed 1]
// Times search_room through `vaultroom mcp`. Each peer runs in this process, and is charged one MCP ping a query.
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile, printTable, timed } from './measure.ts';
import { Product, SETTLE_MS } from './product.ts';
import { ENGINES } from './search-engines.ts';
import { atEachSize, drawQueries } from './vault-sizes.ts';

const PEERS = ['MiniSearch', 'SQLite FTS5'];

const [warmUp, queries] = [drawQueries(), drawQueries()];
await atEachSize(compare);

async function compare(scratch: string, size: string): Promise<void> {
  const product = new Product(scratch);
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

  process.stdout.write(`\n${size}. A ping takes ${alone.ping.toFixed(2)} ms.\n\n`);
  printTable([
    ['Through MCP', 'p50, ms', 'p95, ms', 'Faster peer ÷ p50', 'Faster peer ÷ p95'],
    ['Vaultroom, no bridge', ...alone.figures, ...ratios(alone.figures)],
    ['Vaultroom, by way of the bridge', ...relayed.figures, ...ratios(relayed.figures)],
    ...peers.map(({ name, figures }) => [name, ...figures]),
  ]);
}

/** p50 and p95, after as many other queries. */
async function measure(ask: (query: string) => unknown): Promise<number[]> {
  for (const query of warmUp) await ask(query);
  const times: number[] = [];
  for (const query of queries) times.push((await timed(() => ask(query))).ms);
  return [0.5, 0.95].map((share) => percentile(times, share));
}
