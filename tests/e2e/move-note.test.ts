import { expect, test } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';

/** Suggests a move in a vault of `files`. `notes` gives the vault's files as they are then, without Vaultroom's own. */
async function suggestMove(files, path, to) {
  const vault = await makeVault(files);
  const result = await (await connectMcp(vault)).call('move_note', { path, to });
  const notes = () =>
    Object.fromEntries(
      Object.entries(readFiles(vault.folder)).filter(([name]) => name in files || !/^(\.|Vaultroom)/.test(name)),
    );
  return { vault, result, notes, accept: () => vault.run(['suggestions', 'accept', result.suggestion]) };
}

test('an accepted move updates every kind of link and no other byte, and undo takes it back', async () => {
  const linking = (name, path, url, yaml) =>
    `\uFEFF---\r\nup: "[[${name}]]"\r\nalso: ['[[${yaml}|it]]']\r\n---\r\n[[${name}#Costs|the costs]] ![[${path}#^b]] [[${name}.md]]\r\n` +
    `| [[${name}\\|x]] |\n[a](${url}.md#A%20b "Title") [b](<${path}.md>) [c](https://x.example/Old.md)\r\n\`[[Old]]\` [[Older]] Old\r\n\`\`\`\n[[Old]]\n\`\`\``;
  const canvas = (path, name) =>
    `{\n\t"nodes":[\n\t\t{"id":"a","type":"file","file":"${path}.md","x":1.0},\n\t\t{"id":"b","type":"text","text":"\\"[[${name}]]\\"\\n"}\n\t]\n}`;
  const same = {
    'A/Side.md': '',
    'A/img/p.png': '',
    'Vaultroom/Channels/general/Chat/2026-01-01 desk.md': '[[Old]]',
  };
  const files = {
    ...same,
    'A/Old.md': '[s](Side.md) ![](img/p.png) [[../Index]] [[Side]] [[#Costs]] [[Old#Costs]]',
    'Index.md': linking('Old', 'A/Old', 'A/Old', 'Old'),
    'C/Far.md': '[x](../A/Old.md)',
    'Map.canvas': canvas('A/Old', 'Old'),
  };
  const { vault, result, notes, accept } = await suggestMove(files, 'Old', "B/Deep/Jo's new");
  expect(result.outcome).toBe('suggested');
  expect(notes()).toEqual(files);
  expect((await accept()).stderr).toBe('');
  expect(notes()).toEqual({
    ...same,
    "B/Deep/Jo's new.md":
      "[s](../../A/Side.md) ![](../../A/img/p.png) [[../../Index]] [[Side]] [[#Costs]] [[Jo's new#Costs]]",
    'Index.md': linking("Jo's new", "B/Deep/Jo's new", 'B/Deep/Jo%27s%20new', "Jo''s new"),
    'C/Far.md': '[x](../B/Deep/Jo%27s%20new.md)',
    'Map.canvas': canvas("B/Deep/Jo's new", "Jo's new"),
  });
  await vault.json(['undo', result.suggestion]);
  expect(notes()).toEqual(files);
});

test('links that a move would make ambiguous get a path', async () => {
  const files = {
    'A/Old.md': '[[Twin]]',
    'A/Twin.md': '',
    'B/Twin.md': '',
    'Z/Plan.md': '',
    'Index.md': '[[Old]] [[Plan|p]] [[Z/Plan]] [[Twin]]',
  };
  const { notes, accept } = await suggestMove(files, 'A/Old.md', 'B/Plan.md');
  await accept();
  expect(notes()).toMatchObject({
    'B/Plan.md': '[[A/Twin]]',
    'Index.md': '[[B/Plan]] [[Z/Plan|p]] [[Z/Plan]] [[Twin]]',
  });
});

test.each([
  ['an attachment, to a folder', 'p.png', 'Media/', 'Media/p.png', '![[p.png|100]] [[note]]'],
  ['a new letter case', 'note', 'Note', 'Note.md', '![[p.png|100]] [[Note]]'],
])('moves %s', async (_name, path, to, moved, index) => {
  const { notes, accept } = await suggestMove(
    { 'p.png': 'x', 'note.md': 'x', 'I.md': '![[p.png|100]] [[note]]' },
    path,
    to,
  );
  await accept();
  expect(notes()).toMatchObject({ [moved]: 'x', 'I.md': index });
  expect(Object.keys(notes())).toHaveLength(3);
});

test('a move replaces nothing, at either time', async () => {
  const files = { 'A.md': 'a', 'B.md': 'b', 'I.md': '[[A]]' };
  expect((await suggestMove(files, 'A', 'b')).result.text).toContain('exists already');
  const { vault, notes, accept } = await suggestMove(files, 'A', 'C');
  vault.write({ 'C.md': 'c' });
  expect((await accept()).stderr).toContain('exists already');
  expect(notes()).toEqual({ ...files, 'C.md': 'c' });
});

test('when one linking note cannot be written, nothing moves', async () => {
  const files = { 'A.md': 'a', 'B.md': '[[A]]', 'M.md': Buffer.from('[[A]] caf\xe9', 'latin1'), 'Z.md': '[[A]]' };
  const { notes, accept } = await suggestMove(files, 'A', 'C');
  const before = notes();
  expect((await accept()).stderr).toMatch(/Nothing was moved.*M\.md.*UTF-8/);
  expect(notes()).toEqual(before);
});

test("a move leaves a channel's settings alone", async () => {
  const path = 'Vaultroom/Channels/general/general.md';
  const { notes, accept } = await suggestMove(
    { 'A.md': '', [path]: '---\nwrites: ["[[A]]"]\n---\n[[A]]' },
    'A',
    'X/Work',
  );
  await accept();
  expect(notes()[path]).toBe('---\nwrites: ["[[A]]"]\n---\n[[Work]]');
});
