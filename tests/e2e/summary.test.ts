import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const DAY = 86_400_000;

/** Each message takes 500 characters of a prompt, and has a day to itself. */
async function setUp(count) {
  const model = await startModel(() => 'Done.');
  model.summarise = ({ prompt }) =>
    `- Summary ${model.summaries.length} [${/id="(.*?)"/.exec(prompt)[1]}] [zzzzzzzz-0000]`;
  const vault = await makeVault({}, { ...model.env, TZ: 'Asia/Tokyo' });
  const lines = Array.from({ length: count }, (_, n) =>
    JSON.stringify({
      at: new Date(Date.now() - (count - n) * DAY),
      from: 'Guest',
      text: `fact-${n}.`.padEnd(400, 'x'),
    }),
  );
  const file = join(scratchFolder({ 'chat.jsonl': lines.join('\n') }), 'chat.jsonl');
  const { ids } = await vault.json(['import', 'chat', file]);
  const chat = join(vault.folder, 'Vaultroom/Channels/general/Chat');
  const fileWith = (text) =>
    readdirSync(chat)
      .map((name) => join(chat, name))
      .find((path) => path.includes(text) || readFileSync(path, 'utf8').includes(text));
  const say = async (text = 'Go on') => (await vault.json(['say', text]), model.requests.at(-1).prompt);
  const edit = (from, to) => writeFileSync(fileWith(from), readFileSync(fileWith(from), 'utf8').replace(from, to));
  return { model, vault, ids, say, edit, fileWith };
}

test('under 6,000 characters the prompt has every message, and nothing is summarised', async () => {
  const { model, say } = await setUp(11);
  const prompt = await say();
  expect(prompt.match(/fact-/g)).toHaveLength(11);
  expect(prompt).toMatch(
    /It is \w+day, \d{4}-\d\d-\d\d \d\d:\d\d, in the time zone Asia\/Tokyo\.\nAnswer this message from Me/,
  );
  expect(model.summaries).toEqual([]);
});

test('past them, a summary that cites real ids takes the place of all but the latest five', async () => {
  const { model, ids, say, edit } = await setUp(12);
  await say();
  const prompt = await say();
  expect(prompt).toContain(`<summary>\n- Summary 1 [${ids[0]}]\n</summary>`);
  expect(prompt.match(/<message /g)).toHaveLength(5);
  expect(model.requests[1].system).toBe(model.requests[0].system);

  edit('Summary 1', 'Reworded by hand');
  expect(await say('y'.repeat(6000))).toContain('Reworded by hand');
  expect(model.summaries).toHaveLength(2);
  expect(model.summaries[1].prompt).toContain('Reworded by hand');
  expect(model.summaries[1].prompt).not.toContain('fact-');
});

test('a summary is dropped when a message that it covers is edited, and then rebuilt', async () => {
  const { model, say, edit } = await setUp(20);
  await say();
  expect(await say()).toContain('Summary 1');
  edit('fact-5.', 'secret gone');
  expect(await say()).not.toContain('<summary>');
  expect(model.summaries[1].prompt).toContain('secret gone');
  expect(model.summaries[1].prompt).not.toContain('Summary 1');
  expect(await say()).toContain('Summary 2');
});

test('a rewording made while the model writes is kept, and the next summary builds on it', async () => {
  const { model, say, edit } = await setUp(12);
  await say();
  model.summarise = () => (edit('Summary 1', 'Reworded by hand'), '- Overtaken');
  await say('y'.repeat(6000));
  model.summarise = () => '- Next';
  expect(await say()).toContain('Reworded by hand');
  expect(model.summaries.at(-1).prompt).toContain('Reworded by hand');
  expect(await say()).toContain('- Next');
});

test('a summary that is one long paragraph under a heading keeps its start', async () => {
  const { model, say } = await setUp(12);
  model.summarise = () => `Summary:\n${'A long paragraph. '.repeat(200)}`;
  await say();
  expect(await say()).toContain('A long paragraph. '.repeat(80));
});

test('a failure leaves the old summary, and the messages past it are bounded', async () => {
  const { model, say } = await setUp(12);
  await say();
  model.summarise = () => ({ status: 400, error: 'No' });
  for (let count = 0; count < 11; count++) await say(`long-${count}.`.padEnd(900, 'y'));
  const prompt = await say();
  expect(prompt).toContain('Summary 1');
  expect(prompt).not.toContain('long-2.');
  expect(prompt).toContain('long-6.');
});

test('a long import costs a few requests, and the summary is inert in the vault', async () => {
  const { model, say, fileWith } = await setUp(500);
  model.summarise = () => '- ![x](https://example.com/x.png) <% run %>';
  await say();
  expect(model.summaries.length).toBeLessThanOrEqual(5);
  const stored = readFileSync(fileWith('/Summary '), 'utf8');
  expect(stored).not.toMatch(/<%|!\[x\]/);
  expect(await say()).toContain('- ![x](https://example.com/x.png) <% run %>');
});

test('a channel with many files lists some, and counts the rest', async () => {
  const { vault, say } = await setUp(1);
  vault.write(Object.fromEntries(Array.from({ length: 45 }, (_, n) => [`Vaultroom/Channels/general/${n}.md`, ''])));
  expect(await say()).toContain('…and 15 more');
});
