import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseNote } from '../../bridge/vault/frontmatter.ts';
import { button, CHROMIUM, composer, eventually } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles, scratchFolder } from '../support/folders.ts';
import { openPlugin } from '../support/obsidian.ts';

const FOLDER = 'Vaultroom/Memory/assistant';

async function open(files, prepare) {
  const vault = await makeVault(files);
  await prepare?.(vault);
  const { request } = await connectSocket(await vault.serve());
  const tool = async (name, args) => (await request('callTool', { name, args })).structured;
  return {
    ...{ vault, request },
    remember: (title, body, more) => tool('remember', { title, body, ...more }),
    recall: async (query) => (await tool('recall_memory', { query })).hits.length,
    change: (name, change) => request('changeMemory', { agent: 'assistant', name, change }),
    read: (name) => readFileSync(join(vault.folder, FOLDER, name), 'utf8'),
  };
}

describe.skipIf(!CHROMIUM)('the memory dialog', () => {
  test('finds, verifies, deprecates, restores, deletes and opens', async () => {
    const { vault, remember, recall, read } = await open();
    await remember('Tea', 'Likes green tea from the Café Central.');
    await remember('Hotels', 'Book two months ahead.');
    const made = read('tea.md');
    const { page } = await openPlugin(vault.folder);
    await composer(page).waitFor();
    await page.evaluate(() => window.plugin.commands__.get('browse-memories').callback());
    const dialog = page.getByRole('dialog', { name: 'Memory' });
    await dialog.getByText('2 memories').waitFor();
    await page.keyboard.type('cafe cent');
    await dialog.getByText('1 of 2 memories').waitFor();

    await button(dialog, 'Verify').click();
    await button(dialog, 'Verified').waitFor();
    const verified = read('tea.md');
    expect(verified.replace(/verified:\n.*\n/, '')).toBe(made);
    expect(parseNote(verified).properties.verified).toEqual([{ by: 'human:me', at: expect.stringMatching(/^\d{4}-/) }]);
    await button(dialog, 'Deprecate').click();
    await button(dialog, 'Restore').waitFor();
    expect(await recall('tea')).toBe(0);
    await page.keyboard.press('Enter');
    await button(dialog, 'Deprecate').waitFor();
    expect([read('tea.md'), await recall('tea')]).toEqual([verified, 1]);

    await button(dialog, 'Delete').click();
    expect(read('tea.md')).toBe(verified);
    await button(dialog, 'Move to trash').click();
    await dialog.getByText('No memory matches.').waitFor();
    expect(readFiles(vault.folder)[`.trash/${FOLDER}/tea.md`]).toBe(verified);
    expect(read('index.md').match(/^\* \[\w+/gm)).toEqual(['* [Hotels']);
    expect(
      read('log.md')
        .match(/(?<=\*\*)\w+/g)
        .join(' '),
    ).toBe('Deletion Restoration Deprecation Verification Creation Creation');

    await dialog.getByLabel('Search memories').fill('');
    await dialog.getByRole('link', { name: 'Hotels' }).click();
    await eventually(() => page.evaluate(() => window.seen.opened)).toEqual([[`${FOLDER}/hotels.md`, false]]);
  });
});

test('verifying keeps earlier verifications, and a broken note keeps its bytes', async () => {
  const notes = {
    'one.md': '---\r\nverified:\r\n  by: process:ci\r\n  at: 2026-01-01\r\n---\r\nOne.',
    'list.md': '---\nverified:\n- by: process:ci # nightly\n  at: 2026-01-01\ntype: Fact\n---\nList.',
    'box.md': '---\nverified: false\n---\nBox.',
    'bare.md': 'Bare.',
    'broken.md': '---\na: [\n---\nBroken.',
  };
  const { change, read } = await open(
    Object.fromEntries(Object.entries(notes).map(([name, text]) => [`${FOLDER}/${name}`, text])),
  );
  const verifiers = async (name) => (
    await change(name, 'verify'),
    parseNote(read(name)).properties.verified.map(({ by }) => by)
  );
  for (const name of ['one.md', 'list.md']) expect(await verifiers(name)).toEqual(['process:ci', 'human:me']);
  for (const name of ['box.md', 'bare.md']) expect(await verifiers(name)).toEqual(['human:me']);
  expect(read('list.md')).toContain('# nightly');
  await expect(change('broken.md', 'deprecate')).rejects.toThrow('not valid YAML');
  expect(read('broken.md')).toBe(notes['broken.md']);
  for (const name of ['../../Vaultroom.md', 'index.md'])
    await expect(change(name, 'delete')).rejects.toThrow('no longer among');
});

test('deleting takes out a reworded line, and replaces nothing in the trash', async () => {
  const { vault, change, read } = await open({
    [`${FOLDER}/food/tea.md`]: 'Green.',
    [`${FOLDER}/food/index.md`]: '# Food\n\n* [My words](tea.md) - mine\n',
    [`.trash/${FOLDER}/food/tea.md`]: 'Earlier.',
  });
  expect(await change('food/tea.md', 'delete')).toEqual({ trashed: `.trash/${FOLDER}/food/tea 2.md` });
  expect(Object.values(readFiles(join(vault.folder, '.trash')))).toEqual(['Green.', 'Earlier.']);
  expect(read('food/index.md')).toBe('# Food\n\n');
});

test('memory that is kept outside the vault has its trash outside too', async () => {
  const root = scratchFolder({ 'assistant/tea.md': 'Green.' });
  const { vault, change } = await open({}, (made) => made.json(['device', '--memory-root', root]));
  await change('tea.md', 'delete');
  expect(readFiles(root)['assistant/.trash/tea.md']).toBe('Green.');
  expect(Object.values(readFiles(vault.folder))).not.toContain('Green.');
});

test('the bases name no root folder, and are nothing to agents', async () => {
  const { vault, request } = await open({}, ({ folder }) =>
    renameSync(join(folder, 'Vaultroom'), join(folder, 'Team')),
  );
  const bases = Object.entries(readFiles(join(vault.folder, 'Team'))).filter(([path]) => path.endsWith('.base'));
  expect(bases.map(([path]) => path)).toEqual(['Agents.base', 'Jobs.base', 'Memories.base', 'Suggestions.base']);
  for (const [path, text] of bases) {
    const { formulas = {}, filters } = parse(text);
    expect(JSON.stringify(filters)).toContain('this.file.folder');
    for (const [, name] of text.matchAll(/formula\.(\w+)/g)) expect(formulas).toHaveProperty(name);
    expect((await request('callTool', { name: 'read_live_file', args: { path: `Team/${path}` } })).isError).toBe(true);
  }
  expect(await request('room')).toMatchObject({ agents: [{ id: 'assistant' }], problems: [] });
});
