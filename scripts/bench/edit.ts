// npm run bench -- edit [VAULT] [--bytes 1000,5000000]
// Times edit_live_doc, from a view's request to the answer that it gets, beside a bare durable write and one socket message.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { WebSocket, WebSocketServer } from 'ws';
import { splitNote } from '../../bridge/vault/frontmatter.ts';
import { replaceFile } from '../../bridge/vault/files.ts';
import { makeNotes, readNotes, seeded } from './corpus.ts';
import { percentile, printTable, timed } from './measure.ts';
import { Product } from './product.ts';

const RUNS = 21;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { bytes: { type: 'string', default: '1000,5000000' } },
});
const notes = positionals[0] === undefined ? makeNotes(6500, seeded(1)) : readNotes(positionals[0]);
const prose = Buffer.from(notes.map(({ text }) => splitNote(text).body).join('\n\n'));

const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
const product = new Product(scratch);
await product.run('init');
const bridge = await product.serve();
const echo = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket) =>
  socket.on('message', (data) => socket.send(data)),
);
await once(echo, 'listening');
const address = echo.address();
const bare = new WebSocket(`ws://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`);
await once(bare, 'open');
try {
  const rows = [];
  for (const size of values.bytes.split(',').map(Number)) rows.push(await measure(size));
  printTable([['Note, bytes', 'Edit, median ms', 'Bare write and message', 'Ratio'], ...rows]);
} finally {
  bare.terminate();
  echo.close();
  await bridge.close();
  rmSync(scratch, { recursive: true, force: true });
}

async function measure(size: number): Promise<number[]> {
  const path = `Vaultroom/Channels/general/${size}.md`;
  const middle = prose.indexOf('\n#', size / 2);
  const cut = middle > 0 && middle < size ? middle : size / 2;
  const bytes = Buffer.from(
    `${prose.toString('utf8', 0, cut)}\n\nThe count is 0.\n${prose.toString('utf8', cut, size)}`,
  );
  replaceFile(join(product.vault, path), bytes);
  const [edits, writes]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    // As between an agent's calls, the index catches up.
    await sleep(size > 1e6 ? 2000 : 100);
    const write = await timed(() => {
      replaceFile(join(scratch, 'bare.md'), bytes);
      bare.send('written');
      return once(bare, 'message');
    });
    const args = { path, edits: [{ find: `The count is ${run}.`, replace: `The count is ${run + 1}.` }] };
    const edit = await timed(() => bridge.session.request('callTool', { name: 'edit_live_doc', args }));
    if (edit.result.structured?.outcome !== 'applied') throw new Error(edit.result.text);
    edits.push(edit.ms);
    writes.push(write.ms);
  }
  const [edit, write] = [percentile(edits, 0.5), percentile(writes, 0.5)];
  return [size, edit, write, edit / write];
}
