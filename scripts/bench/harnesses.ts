// npm run bench -- harnesses [--rounds 10] [ID…]
// Send to first token on a warm harness: through the product, beside the same program driven directly, and beside Pi.
// The model answers at once, so a share of the time here is a far smaller share with a real one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { KNOWN_IDS } from '../../core/harnesses.ts';
import type { Session } from '../../core/protocol.ts';
import { harnessEnvironment, HARNESSES, type HarnessId } from '../../tests/harnesses/support/programs.ts';
import { startWireModel } from '../../tests/harnesses/support/wire-model.ts';
import { startDirect } from './direct-acp.ts';
import { percentile, printTable } from './measure.ts';
import { Product, startInstantModel } from './product.ts';

const WARM_UP = 3;
/** Lets what follows a turn end, so that it is not charged to the next. */
const REST_MS = 150;

const part = z.object({ text: z.string() });
const content = z.union([z.string(), z.array(part).transform((parts) => parts.map(({ text }) => text).join('\n\n'))]);
const piRequest = z.object({ messages: z.tuple([z.object({ content }), z.object({ content })]) });

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '10' } },
  allowPositionals: true,
});
const rounds = z.coerce.number().int().min(1).parse(values.rounds);
const ids = z.array(z.enum(KNOWN_IDS)).parse(positionals.length > 0 ? positionals : KNOWN_IDS);

const results = [];
for (const id of ids) results.push({ id, ...(await compare(id)) });

process.stdout.write(`\nMedians of ${rounds} interleaved turns, in ms. Each turn has a session of its own.\n\n`);
printTable([
  ['Harness', 'Vaultroom', 'Direct', 'Overhead, %', 'Direct, session open', 'Pi', 'Request bytes, ours / direct'],
  ...results.map(({ id, ours, direct, open, pi, bytes }) => [
    ...[id, ours, direct, (ours / direct - 1) * 100, open, pi],
    bytes.join(' / '),
  ]),
]);
for (const [column, name] of [
  ['direct', 'driven directly'],
  ['open', 'with its session already open'],
] as const) {
  const fastest = results.reduce((best, one) => (one[column] < best[column] ? one : best));
  const times = (fastest[column] / fastest.pi).toFixed(1);
  process.stdout.write(`\nPi is ${times}× as fast as the fastest harness ${name} (${fastest.id}).`);
}
process.stdout.write('\n');

async function compare(id: HarnessId) {
  process.stderr.write(`${id}…\n`);
  const folder = (name: string) => {
    const path = join(homedir(), id, name);
    mkdirSync(path, { recursive: true });
    return path;
  };
  const { command, args, model: name } = HARNESSES[id];
  const [model, piModel] = await Promise.all([startWireModel(() => 'Noted.'), startInstantModel()]);
  const [ours, pi] = await Promise.all([
    open(new Product(folder('ours'), harnessEnvironment(id, folder('ours'), model.url)), id),
    open(new Product(folder('pi'), piModel.env)),
  ]);

  // The direct side is given the prompt that Pi's model got for the same message and history.
  const prompt = () => piRequest.parse(JSON.parse(piModel.latest())).messages.map((message) => message.content);
  await firstToken(pi.session, 'Hello.');
  const env = harnessEnvironment(id, folder('home'), model.url);
  const setting = { program: { id, name: id, recipe: id, command, args }, env, model: name, system: prompt()[0] ?? '' };
  const { tools } = await ours.session.request('tools', {});
  const [direct] = await Promise.all([
    startDirect(id, setting, tools, folder('direct')),
    firstToken(ours.session, 'Hello.'),
  ]);

  const samples: Record<'ours' | 'direct' | 'open' | 'pi', number>[] = [];
  const bytes = [0, 0];
  for (let round = 0; round < WARM_UP + rounds; round++) {
    const text = `Note that box ${round} is in the attic.`;
    const sample = { ours: NaN, direct: NaN, open: NaN, pi: await firstToken(pi.session, text) };
    for (const side of round % 2 ? [0, 1] : [1, 0]) {
      await sleep(REST_MS);
      if (side === 0) sample.ours = await firstToken(ours.session, text);
      else ({ fromOpen: sample.direct, fromPrompt: sample.open } = await direct.turn(prompt()[1] ?? ''));
      bytes[side] = Buffer.byteLength(model.requests.at(-1)?.raw ?? '');
    }
    await sleep(REST_MS);
    if (round >= WARM_UP) samples.push(sample);
  }
  await Promise.all([ours.close(), pi.close(), direct.close(), model.close()]);
  piModel.close();
  const median = (key: keyof (typeof samples)[number]) =>
    percentile(
      samples.map((sample) => sample[key]),
      0.5,
    );
  return { ours: median('ours'), direct: median('direct'), open: median('open'), pi: median('pi'), bytes };
}

async function open(product: Product, id?: HarnessId) {
  await product.run('init', '--no-plugin');
  if (id) await product.run('harness', 'on', id);
  const fields = id ? `harness: ${id}\nmodel: ${HARNESSES[id].model}\n` : '';
  writeFileSync(
    join(product.vault, 'Vaultroom/Agents/assistant.md'),
    `---\nname: Assistant\n${fields}---\n\nHelp the owner of this vault.\n`,
  );
  return product.serve();
}

/** From the post to the first text that a view gets. Waits for the turn's end. */
async function firstToken(session: Session, text: string): Promise<number> {
  let first: number | undefined;
  const unsubscribe = session.subscribe(({ type }) => {
    if (type === 'delta') first ??= performance.now();
  });
  const sent = performance.now();
  const { channel, message } = await session.request('post', { text });
  const { messages } = await session.request('answers', { channel, id: message.id });
  unsubscribe();
  if (first === undefined) throw new Error(`The turn gave no text: ${messages[0]?.text}`);
  return first - sent;
}
