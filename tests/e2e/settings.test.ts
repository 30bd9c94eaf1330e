import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';

const ADA = 'Vaultroom/Agents/ada.md';

async function open(files) {
  const vault = await makeVault(files);
  const { request } = await connectSocket(await vault.serve());
  return {
    vault,
    request,
    files: () => readFiles(vault.folder),
    edit: (field, from, to) => request('editAgent', { path: ADA, field, from, to }),
    tool: (agent, name, args) => request('callTool', { agent, name, args }),
  };
}

test('a change to an agent leaves every other byte, however the note is typed', async () => {
  const note = '\uFEFF---\r\nName:  Ada # hers\r\ntag: [a, b]\r\nnumber: 007\r\n---\r\n\r\n\r\nOld.\r\n\r\n';
  const { files, edit } = await open({ [ADA]: note });
  await edit('tags', 'a, b', 'c');
  await edit('instructions', 'Old.', 'New.\n---\nname: Eve');
  const edited = note.replace('a, b', 'c').replace('Old.', 'New.\r\n---\r\nname: Eve');
  expect(files()[ADA]).toBe(edited);
  await expect(edit('tags', 'a, b', 'd')).rejects.toThrow('changed in the note meanwhile');
  await expect(edit('model', '', 'openai/gp')).rejects.toThrow('gp');
  await expect(edit('id', '', 'other')).rejects.toThrow('no field "id"');
  expect(files()[ADA]).toBe(edited);
});

test('a note with broken YAML shows its fault, and is not written', async () => {
  const note = '---\nname: Ada\nrole: [\n---\nText';
  const { request, files, edit } = await open({ [ADA]: note });
  const { values, fault } = (await request('settings')).agents.at(-1);
  expect([values, fault]).toEqual([undefined, expect.stringContaining('not valid YAML')]);
  await expect(edit('role', '', 'x')).rejects.toThrow('cannot be read');
  expect(files()[ADA]).toBe(note);
});

test('a renamed agent stays in the channels that list it by name', async () => {
  const channel = { 'Vaultroom/Channels/work/work.md': '---\nmembers: [Lovelace]\n---\n' };
  const { request, edit } = await open({ [ADA]: '---\nname: Lovelace\n---\n', ...channel });
  await edit('name', 'Lovelace', 'Countess');
  const work = (await request('room')).channels.find(({ id }) => id === 'work');
  expect(work).toMatchObject({ agents: ['ada'], isOpen: true });
});

test('a new memory root takes the memories along, still closed and still superseded', async () => {
  const { vault, request, files, tool } = await open({
    [ADA]: '---\nname: Ada\n---\n',
    'Notes/a.md': 'Mine.',
    'Vaultroom/Memory/ada/old.md': 'Tea is black.',
    'Vaultroom/Memory/ada/new.md': '---\nsupersedes: "[[Vaultroom/Memory/ada/old]]"\n---\nTea is green.',
  });
  const move = (from, to) => request('editSettings', { field: 'memoryRoot', from, to });
  const recalled = async () =>
    (await tool('ada', 'recall_memory', { query: 'tea' })).structured.hits.map((hit) => hit.path);
  for (const bad of ['Notes', 'Notes/a.md', '.hidden', '../out', 'Vaultroom/Agents/x', 'Vaultroom/Memory/in'])
    await expect(move('', bad), bad).rejects.toThrow();
  expect(await recalled()).toEqual(['Vaultroom/Memory/ada/new.md']);

  await move('', 'Team/Brains');
  expect(await recalled()).toEqual(['Team/Brains/ada/new.md']);
  expect((await tool('assistant', 'read_live_file', { path: 'Team/Brains/ada/new.md' })).isError).toBe(true);
  await move('Team/Brains', 'Kept');
  renameSync(join(vault.folder, 'Kept'), join(vault.folder, 'Renamed'));
  await move('Kept', 'Renamed');
  expect((await request('room')).paused).toBeUndefined();
  await move('Renamed', '');
  expect(Object.keys(files()).filter((path) => path.endsWith('new.md'))).toEqual(['Vaultroom/Memory/ada/new.md']);
});

test('a memory folder that its agent lets go of does not open to the others', async () => {
  const { request, files, edit, tool } = await open({
    [ADA]: '---\nname: Ada\nmemory_dir: First\n---\n',
    'First/secret.md': 'Secret.',
    'Third/other.md': 'Other.',
  });
  const isClosed = async (path) => (await tool('assistant', 'read_live_file', { path })).text.includes('is outside');
  await edit('memoryDir', 'First', 'Second');
  expect(files()).toMatchObject({ 'Second/secret.md': 'Secret.', [ADA]: '---\nname: Ada\nmemory_dir: Second\n---\n' });
  expect((await edit('memoryDir', 'Second', 'Third')).notice).toContain('stay in Second, which is now excluded');
  await request('removeAgent', { path: ADA });
  expect([await isClosed('Second/secret.md'), await isClosed('Third/other.md')]).toEqual([true, true]);
  expect(files()['Third/other.md']).toBe('Other.');
  expect((await request('room')).paused).toBeUndefined();
});
