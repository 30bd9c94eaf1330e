// npm run bench -- interfaces [--notes 100,30000] [--messages 100,100000] [--memories 10,1000] [--seed 1]
// Times each command and tool of the built product, on seeded vaults of several sizes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { makeNotes, makeQueries, seeded, writeChat, writeNotes } from './corpus.ts';
import { percentile, printTable, timed } from './measure.ts';
import { Product, SETTLE_MS, startInstantModel } from './product.ts';

const COMMAND_RUNS = 5;
const CALL_RUNS = 41;

const { values } = parseArgs({
  options: {
    notes: { type: 'string', default: '100,30000' },
    messages: { type: 'string', default: '100,100000' },
    memories: { type: 'string', default: '10,1000' },
    seed: { type: 'string', default: '1' },
  },
});
const sizes = values.notes.split(',').map((notes, index) => ({
  notes: Number(notes),
  messages: Number(values.messages.split(',')[index]),
  memories: Number(values.memories.split(',')[index]),
}));

const rows = new Map<string, number[]>();
const record = (name: string, figure: number) => rows.set(name, [...(rows.get(name) ?? []), figure]);
const model = await startInstantModel();
for (const size of sizes) {
  const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
  await measure(scratch, size).finally(() => rmSync(scratch, { recursive: true, force: true }));
}
model.close();
const titles = sizes.map((size) =>
  Object.entries(size)
    .map(([noun, count]) => `${count.toLocaleString('en')} ${noun}`)
    .join(', '),
);
printTable([['Median, ms', ...titles], ...[...rows].map(([name, figures]) => [name, ...figures])]);

async function measure(scratch: string, size: (typeof sizes)[number]): Promise<void> {
  const random = seeded(Number(values.seed));
  const product = new Product(scratch, model.env);
  const notes = makeNotes(size.notes, random);
  const phrases = makeQueries(notes, Math.max(size.messages, 1000), random);
  const phrase = () => phrases[Math.floor(random() * phrases.length)] ?? '';
  const somePath = () => notes[Math.floor(random() * notes.length)]?.path;
  const median = async (name: string, runs: number, work: () => Promise<unknown>) => {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const { ms, result } = await timed(work);
      times.push(typeof result === 'number' ? result : ms);
    }
    record(name, percentile(times, 0.5));
  };

  writeNotes(product.vault, notes);
  await product.run('init');
  writeNotes(join(product.vault, 'Vaultroom/Memory/assistant'), makeNotes(size.memories, random));
  writeChat(join(scratch, 'chat.jsonl'), phrases.slice(0, size.messages));

  await median('`--version`', COMMAND_RUNS, () => product.run('--version'));
  await median('`import chat`', 1, () => product.run('import', 'chat', join(scratch, 'chat.jsonl')));
  await median('`search`, first ever', 1, () => product.run('search', phrase()));
  await median('`search`, no bridge', COMMAND_RUNS, () => product.run('search', phrase()));
  await median('`say`, no bridge', COMMAND_RUNS, () => product.run('say', phrase()));
  await median('`doctor`, no bridge', 1, () => product.run('doctor'));

  const { ms, result: bridge } = await timed(() => product.serve());
  record('`serve`, to listening', ms);
  await sleep(SETTLE_MS);
  await median('`search`', COMMAND_RUNS, () => product.run('search', phrase()));
  await median('`say`', COMMAND_RUNS, () => product.run('say', phrase()));
  await median('Socket: latest 50 messages', CALL_RUNS, () => bridge.session.request('history', { limit: 50 }));

  const mcp = await product.mcp();
  const tools: Record<string, () => Record<string, unknown>> = {
    search_room: () => ({ query: phrase() }),
    read_chat: () => ({}),
    read_live_file: () => ({ path: somePath() }),
    recall_memory: () => ({ query: phrase() }),
    remember: () => ({ title: phrase(), body: phrase() }),
    list_notes: () => ({ since: '7d' }),
  };
  for (const [name, args] of Object.entries(tools))
    await median(`MCP \`${name}\``, CALL_RUNS, () => mcp.call(name, args()));
  await median('MCP `note_links`, first call', 1, () => mcp.call('note_links', { path: somePath() }));
  await median('MCP `note_links`', CALL_RUNS, () => mcp.call('note_links', { path: somePath() }));
  await mcp.client.close();
  await bridge.close();
}
