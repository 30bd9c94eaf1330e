// npm run bench -- history [--messages 100,100000] [--seed 1]
// How a turn's first request, and the time to its first token, depend on the length of the conversation.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { configReader } from '../../bridge/access/config.ts';
import { findConversation } from '../../core/room/conversations.ts';
import { gateKeeper } from '../../bridge/access/gate.ts';
import { Device } from '../../bridge/device/device.ts';
import { Coverage } from '../../bridge/room/summary/coverage.ts';
import { formatSummary, summaryPath } from '../../bridge/room/summary/summary-note.ts';
import { Transcripts } from '../../bridge/transcript/transcripts.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import type { Session } from '../../core/protocol.ts';
import { makeNotes, makeQueries, seeded, writeChat, writeNotes } from './corpus.ts';
import { percentile, printTable } from './measure.ts';
import { Product, SETTLE_MS, startInstantModel } from './product.ts';

const TURNS = 201;
/** Between turns, as between a person's messages, background work gets done. */
const PAUSE_MS = 40;

const { values } = parseArgs({
  options: { messages: { type: 'string', default: '100,100000' }, seed: { type: 'string', default: '1' } },
});
const sizes = values.messages.split(',').map(Number);
const random = seeded(Number(values.seed));
const notes = makeNotes(100, random);
const phrases = makeQueries(notes, Math.max(...sizes) + TURNS, random);

const model = await startInstantModel();
const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
const rooms = [];
try {
  for (const size of sizes) rooms.push(await openRoom(size));
  await sleep(SETTLE_MS);
  // The rooms take turns, so that both meet the same machine.
  for (const text of phrases.slice(-TURNS)) {
    for (const { bridge, times, bytes } of rooms) {
      times.push(await firstToken(bridge.session, text));
      bytes.push(model.sizes.at(-1) ?? NaN);
      await sleep(PAUSE_MS);
    }
  }
  printTable([
    ['Messages', 'First request, median bytes', 'Largest', 'Send to first token, median ms', 'p95'],
    ...rooms.map(({ size, times, bytes }) => [
      size,
      percentile(bytes, 0.5),
      Math.max(...bytes),
      percentile(times, 0.5),
      percentile(times, 0.95),
    ]),
  ]);
} finally {
  await Promise.all(rooms.map(({ bridge }) => bridge.close()));
  model.close();
  rmSync(scratch, { recursive: true, force: true });
}

async function openRoom(size: number) {
  const folder = mkdtempSync(join(scratch, 'room-'));
  const product = new Product(folder, model.env);
  writeNotes(product.vault, notes);
  await product.run('init');
  writeNotes(join(product.vault, 'Vaultroom/Memory/assistant'), notes.slice(0, 10));
  writeChat(join(folder, 'chat.jsonl'), phrases.slice(0, size));
  const imported = await product.run('import', 'chat', join(folder, 'chat.jsonl'), '--json');
  coverAll(
    product.vault,
    join(folder, 'device'),
    z.object({ ids: z.array(z.string()) }).parse(JSON.parse(imported)).ids,
  );
  return { size, bridge: await product.serve(), times: new Array<number>(), bytes: new Array<number>() };
}

/** The costly case: a summary that grew with the conversation, so that every turn checks it against all the history. */
function coverAll(folder: string, home: string, ids: string[]): void {
  const vault = new Vault(folder);
  const device = new Device(vault.folder, { VAULTROOM_HOME: home });
  const gate = gateKeeper(vault, configReader(vault, device, {}))({});
  const { chat } = findConversation(gate.config);
  const span = { from: ids[0] ?? '', through: ids.at(-1) ?? '' };
  const transcripts = new Transcripts(vault, device.name, () => undefined);
  const hash = new Coverage({ vault, device, transcripts }).hashOf(gate, chat, span);
  vault.replace(summaryPath(chat, device.name), formatSummary({ ...span, hash, text: 'Much was said.' }));
}

/** The milliseconds from sending a message to the first text of its answer. It returns when the answer is on disk. */
async function firstToken(session: Session, text: string): Promise<number> {
  const start = performance.now();
  let first: number | undefined;
  const unsubscribe = session.subscribe(({ type }) => type === 'delta' && (first ??= performance.now()));
  const { message } = await session.request('post', { text });
  await session.request('answers', { id: message.id });
  unsubscribe();
  if (first === undefined) throw new Error('The message got no streamed answer.');
  return first - start;
}
