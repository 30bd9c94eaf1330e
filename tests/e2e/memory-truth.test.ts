import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const MEMORY = 'Vaultroom/Memory/assistant';
const note = (properties, body) => `---\ntype: Fact\n${properties}\n---\n${body}`;

async function setUp(notes = {}, env = {}) {
  const vault = await makeVault(
    Object.fromEntries(Object.entries(notes).map(([name, text]) => [`${MEMORY}/${name}`, text])),
    env,
  );
  const { call } = await connectMcp(vault);
  return {
    vault,
    file: (name) => join(vault.folder, MEMORY, name),
    remember: (args) => call('remember', args),
    recall: async (query, limit) =>
      (await call('recall_memory', { query, limit })).hits.map(({ path }) => path.slice(MEMORY.length + 1)),
  };
}

test('a superseded note is untouched, and out of recall and the prompt, also after a rename', async () => {
  const model = await startModel();
  const { vault, file, remember, recall } = await setUp({}, model.env);
  const { path } = await remember({ title: 'Home', body: 'The owner lives in Porto.' });
  const before = readFileSync(file('home.md'));
  expect(
    (await remember({ title: 'Home', body: 'The owner lives in Faro.', supersedes: path })).similar,
  ).toBeUndefined();
  expect(readFileSync(file('home.md'))).toEqual(before);
  expect(await recall('owner Porto')).toEqual(['home-2.md']);
  await vault.json(['say', 'Where does the owner live?']);
  expect(model.requests[0].prompt.match(/Porto|Faro/g)).toEqual(['Faro']);

  renameSync(file('home.md'), file('old place.md'));
  expect(await recall('owner')).toEqual(['home-2.md']);
  rmSync(file('home-2.md'));
  expect(await recall('owner')).toEqual(['old place.md']);
});

test("a title means the note that holds now, and a deleted note's name hides no new one", async () => {
  const { file, remember, recall } = await setUp();
  await remember({ title: 'Drink', body: 'Tea.' });
  await remember({ title: 'Drink', body: 'Coffee.', supersedes: 'Drink' });
  await remember({ title: 'Drink', body: 'Water.', supersedes: 'Drink' });
  expect(await recall('drink')).toEqual(['drink-3.md']);
  rmSync(file('drink.md'));
  await remember({ title: 'Drink', body: 'Juice, on Sundays.' });
  expect((await recall('drink')).sort()).toEqual(['drink-3.md', 'drink-4.md']);
});

test('supersedes takes links and lists, by hand too, and nothing outside the memory', async () => {
  const { vault, remember, recall } = await setUp({
    'a.md': 'otter',
    'deep/b.md': 'otter',
    'c.md': 'otter',
    'd.md': note('supersedes: [[c]]', 'otter'),
  });
  vault.write({ 'Plan.md': 'x', 'Vaultroom/Memory/other/a.md': 'x' });
  // This writes the index, which the bridge would otherwise do at a time of its own.
  await recall('otter');
  const before = readFiles(vault.folder);
  for (const supersedes of ['Plan.md', 'Vaultroom/Memory/other/a.md', 'none']) {
    expect(await remember({ title: 'New', body: 'otter', supersedes })).toMatchObject({
      isError: true,
      text: expect.stringContaining('Nothing was saved'),
    });
  }
  expect(readFiles(vault.folder)).toEqual(before);
  await remember({ title: 'New', body: 'otter', supersedes: [`[[${MEMORY}/a|a]]`, '/deep/b.md'] });
  expect((await recall('otter')).sort()).toEqual(['d.md', 'new.md']);
});

test('deprecated and stale notes are out of recall, from the instant given', async () => {
  const { vault, recall } = await setUp({
    'deprecated.md': note('Status: Deprecated', 'otter otter'),
    'stale.md': note('stale_after: 2020-01-01', 'otter otter'),
    'draft.md': note('status: draft\nstale_after: 2999-01-01T00:00:00Z', 'otter'),
    'unclear.md': note('stale_after: 01/02/2020', 'badger'),
  });
  expect(await recall('otter', 1)).toEqual(['draft.md']);
  expect((await vault.run(['doctor'])).stdout).toMatch(/unclear\.md: stale_after: must be an ISO/);

  const due = Date.now() + 3000;
  vault.write({ [`${MEMORY}/soon.md`]: note(`stale_after: ${new Date(due).toISOString()}`, 'heron') });
  await vi.waitFor(async () => expect(await recall('heron')).toEqual([]), 20_000);
  expect(Date.now()).toBeGreaterThanOrEqual(due);
});

test.each([
  ['wrote', 'title: Size'],
  ['is named as the author of', 'title: Size\ngenerated: {by: "human:me", at: 2020-01-01}'],
  ['verified', 'title: Size\ngenerated: {by: tool/1}\nverified:\n  - {by: "human:me", at: 2020-01-01}'],
])('a note that a person %s wins a tie', async (_, properties) => {
  const machine = note('title: Size\ngenerated: {by: tool/1, at: 2026-01-01}\nverified: {by: tool/2}', 'Shoe size 41.');
  const others = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`m${index}.md`, machine]));
  const { recall } = await setUp({ ...others, 'a-long-name.md': note(properties, 'Shoe size 42.') });
  expect(await recall('shoe size', 1)).toEqual(['a-long-name.md']);
});

test('a near-duplicate is saved, and pointed out', async () => {
  const { remember } = await setUp({ 'cat.md': 'The cat prefers tuna in the morning.' });
  const { path, similar } = await remember({
    title: 'Coffee',
    body: 'The owner prefers oat milk in coffee every morning.',
  });
  expect(similar).toBeUndefined();
  expect(
    await remember({ title: 'Milk choice', body: 'In morning coffee, the owner prefers soy milk.' }),
  ).toMatchObject({
    path: `${MEMORY}/milk-choice.md`,
    similar: [path],
    text: expect.stringMatching(/near-duplicate[^]*oat milk/),
  });
});
