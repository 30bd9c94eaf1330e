// The real model, which the first run downloads. `npm test` installs Transformers.js and says where it is.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const env = JSON.parse(process.env.VAULTROOM_TEST_LOCAL_MODEL_ENV ?? 'null');

const NOTES = {
  'A.md': 'The mechanic replaced the brake pads and changed the oil.',
  'B.md': 'Knead the dough, let it rise overnight, and bake at 230 degrees.',
  'C.md': 'Our flight lands in Lisbon at noon; the hotel is near the river.',
  'D.md': `# Tokens\n${'龍 x '.repeat(400)}`,
  'Vaultroom/Memory/assistant/a.md': '---\ntitle: Allergy\n---\nPeanuts and shellfish give Sam a rash.',
};

describe.runIf(env)('a local model', { timeout: 300_000 }, () => {
  test('by its hub name, it finds notes and memories that share no word with the question', async () => {
    const vault = await makeVault(NOTES, env);
    await vault.serve();
    const state = await vault.json(['meaning', MODEL, '--wait']);
    expect(state).toEqual({ model: MODEL, done: state.total, total: expect.any(Number) });
    const { call } = await connectMcp(vault);
    const find = async (tool, query) => (await call(tool, { query })).hits.map(({ path }) => path);
    expect((await find('search_room', 'car maintenance'))[0]).toBe('A.md');
    expect((await find('search_room', 'bread recipe'))[0]).toBe('B.md');
    expect((await find('search_room', 'travel to Portugal'))[0]).toBe('C.md');
    expect(await find('search_room', 'quantum chromodynamics')).toEqual([]);
    expect(await find('recall_memory', 'which foods are unsafe to eat')).toEqual(['Vaultroom/Memory/assistant/a.md']);
    expect(await find('recall_memory', 'quarterly tax deadline')).toEqual([]);
  });

  test('once downloaded, and from a folder, it needs no hub', async () => {
    const vault = await makeVault(NOTES, env);
    await vault.json(['meaning', MODEL]);
    const cwd = scratchFolder();
    cpSync(join(env.VAULTROOM_DOWNLOADS, 'models', MODEL), join(cwd, 'my model'), { recursive: true });
    const offline = { cwd, env: { HF_ENDPOINT: 'nowhere:' } };
    for (const model of [MODEL, './my model']) {
      await vault.json(['meaning', model, '--wait'], offline);
      expect((await vault.json(['search', 'bread recipe'], offline)).hits[0].path).toBe('B.md');
    }
    expect((await vault.run(['meaning', '.'], offline)).stderr).toContain('The folder needs config.json');
  });
});
