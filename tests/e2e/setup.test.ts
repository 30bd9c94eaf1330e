import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles, scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const SETTINGS = 'Vaultroom/Vaultroom.md';
const ASSISTANT = 'Vaultroom/Agents/assistant.md';

async function open(files) {
  const vault = await makeVault(files, { VAULTROOM_FIRST_RUN: '' });
  const socket = await connectSocket(await vault.serve());
  const request = (method, params = {}) => socket.request(method, params);
  return { vault, request, read: (path) => readFileSync(join(vault.folder, path), 'utf8') };
}

test('a model’s test names each cause, and stores nothing', async () => {
  const model = await startModel();
  const { request } = await open();
  const setup = { model: 'local/test', baseUrl: model.url, key: 'a-key-on-trial' };
  expect(await request('testModel', setup)).toEqual({ milliseconds: expect.any(Number) });
  expect(model.requests[0].headers.authorization).toBe('Bearer a-key-on-trial');
  expect((await request('providers')).providers[0]).toMatchObject({ id: 'local', ready: false });

  for (const [reply, cause] of [
    [{ status: 400, error: 'test does not support tools' }, /cannot call tools.*choose another model\.$/],
    [{ status: 404, error: 'model "test" not found' }, /does not have the model test/],
    [{ status: 402, error: 'Insufficient credit' }, /no credit/],
    ['', /answered with no text/],
  ]) {
    model.respond = () => reply;
    await expect(request('testModel', setup)).rejects.toThrow(cause);
  }
  await model.close();
  await expect(request('testModel', setup)).rejects.toThrow(/cannot be reached/);
  await expect(request('serverModels', setup)).rejects.toThrow(/cannot be reached. Start it/);
});

test('a changed secret replaces only the key that it gave', async () => {
  const model = await startModel();
  const { request } = await open();
  await request('setModel', { model: 'local/test', baseUrl: model.url, key: 'first' });
  const replaces = createHash('sha256').update('first').digest('hex');
  expect(await request('renewKey', { provider: 'local', key: 'second', replaces })).toEqual({ isRenewed: true });
  expect(await request('renewKey', { provider: 'local', key: 'third', replaces })).toEqual({ isRenewed: false });
  await request('testModel', { model: 'local/test' });
  expect(model.requests[0].headers.authorization).toBe('Bearer second');
});

test('exclusions count what the gate allows, and keep the settings note as it was typed', async () => {
  const { vault, request, read } = await open({
    [SETTINGS]: '---\r\nformat: 1 # mine\r\nExcluded: Diary\r\n---\r\nText.\r\n',
    '.obsidian/app.json': '{"userIgnoreFilters":["Work/Old"]}',
    ...Object.fromEntries(['Diary/a', 'Tax, 2026/a', 'Work/Old/a', 'Work/b', 'top'].map((at) => [`${at}.md`, at])),
  });
  expect(await request('exclusions')).toEqual({
    files: 5,
    readable: 3,
    folders: [
      { path: 'Diary', files: 1, readable: 0 },
      { path: 'Tax, 2026', files: 1, readable: 1 },
      { path: 'Work', files: 2, readable: 1 },
    ],
    excluded: ['Diary'],
    obsidianFilters: ['Work/Old'],
  });
  expect(await request('setExclusions', { excluded: ['Diary', 'tax, 2026\\', '[[top]]'] })).toMatchObject({
    readable: 1,
    excluded: ['Diary', 'Tax, 2026', 'top.md'],
  });
  expect(read(SETTINGS)).toMatch(/^---\r\nformat: 1 # mine\r\nExcluded:[^]*---\r\nText\.\r\n$/);
  for (const entry of ['Nowhere', '/', '../up']) {
    await expect(request('setExclusions', { excluded: [entry] })).rejects.toThrow(/vault/);
  }

  const broken = '---\nformat: 1\ndailyBudget: lots\nexclude: [Diary]\n---\n';
  vault.write({ [SETTINGS]: broken });
  await expect(request('setExclusions', { excluded: ['Work'] })).rejects.toThrow(/dailyBudget/);
  expect(read(SETTINGS)).toBe(broken);
});

test('an excluded link to a folder outside the vault keeps its own path', async () => {
  const { vault, request, read } = await open({ 'Work/a.md': 'A' });
  symlinkSync(scratchFolder(), join(vault.folder, 'Shared'));
  const { excluded } = await request('setExclusions', { excluded: ['Shared'] });
  expect(excluded).toEqual(['Shared']);
  await request('setExclusions', { excluded: [...excluded, 'Work'] });
  expect(read(SETTINGS)).toMatch(/exclude:\W+Shared\W+Work/);
});

test('instructions and skills are taken in once, as inert text, and nothing else comes with them', async () => {
  const { vault, request, read } = await open({
    'AGENTS.md': '\uFEFF---\r\ntags: [x]\r\n---\r\nBe brief. <% tp.run() %>\r\n![](https://example.com/p.png)\r\n',
    '.claude/CLAUDE.md': '@AGENTS.md\n',
    '.claude/skills/weekly/SKILL.md': '---\ndescription: Weekly\nhooks: {Stop: run.sh}\n---\nList tasks.\n',
    '.claude/skills/weekly/run.sh': 'echo ran',
    '.claude/skills/mine/SKILL.md': 'Theirs.',
    '.claude/skills/huge/SKILL.md': 'x'.repeat(100_001),
    'Vaultroom/Skills/mine/SKILL.md': 'Mine.',
    '.env': 'TOKEN=1',
  });
  const at = (path) => join(vault.folder, path);
  symlinkSync('AGENTS.md', at('CLAUDE.md'));
  symlinkSync(scratchFolder({ 'SKILL.md': 'Outside.' }), at('.claude/skills/outside'));
  mkdirSync(at('.claude/skills/env'));
  symlinkSync(at('.env'), at('.claude/skills/env/SKILL.md'));

  const offered = async () => (await request('adoptable')).sources.map(({ path, obstacle }) => [path, obstacle]);
  const refused = [
    ['.claude/skills/env/SKILL.md', 'It is not a Markdown file.'],
    ['.claude/skills/huge/SKILL.md', expect.stringContaining('ADOPTED_BYTES')],
    ['.claude/skills/outside/SKILL.md', expect.stringContaining('outside the vault')],
  ];
  const paths = ['AGENTS.md', '.claude/skills/weekly/SKILL.md'];
  expect(await offered()).toEqual([[paths[0], undefined], ...refused, [paths[1], undefined]]);

  const before = read(ASSISTANT);
  const skillsBefore = readFiles(at('Vaultroom/Skills'));
  await expect(request('adopt', { paths: [...paths, refused[2][0]] })).rejects.toThrow(/outside the vault/);
  expect(read(ASSISTANT)).toBe(before);
  await request('adopt', { paths });
  expect(read(ASSISTANT)).toBe(
    `${before}\n## From AGENTS.md\n\nBe brief. <\u2060% tp.run() %>\n!\u2060[](https://example.com/p.png)\n`,
  );
  expect(readFiles(at('Vaultroom/Skills'))).toEqual({
    ...skillsBefore,
    'mine/SKILL.md': 'Mine.',
    'weekly/SKILL.md': '---\nname: weekly\ndescription: Weekly\n---\n\nList tasks.\n',
  });
  expect(await offered()).toEqual(refused);
});

test('the first run is due until someone has written', async () => {
  const { request } = await open();
  expect(await request('firstRun')).toEqual({ due: 'all' });
  await request('post', { text: 'Hello' });
  expect(await request('firstRun')).toEqual({});
});
