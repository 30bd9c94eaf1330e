import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';

async function open(files = {}) {
  const vault = await makeVault(files);
  return { vault, ...(await connectMcp(vault)), read: (path) => readFileSync(join(vault.folder, path), 'utf8') };
}

test('an agent draws a canvas, and its edit to a card that a person moved waits for review', async () => {
  const { vault, call, read } = await open({ 'Trips/Lisbon.md': '# Costs' });
  const { path, outcome } = await call('create_live_canvas', {
    title: 'Plan',
    nodes: [
      { id: 'a', text: 'Go' },
      { id: 'b', text: 'Stay' },
      { id: 'f', file: '[[Lisbon#Costs]]' },
    ],
    edges: [{ fromNode: 'a', toNode: 'f', label: 'see' }],
  });
  expect([path, outcome]).toEqual(['Vaultroom/Channels/general/Plan.canvas', 'applied']);
  expect(JSON.parse(read(path)).nodes[2]).toMatchObject({ type: 'file', file: 'Trips/Lisbon.md', subpath: '#Costs' });

  const moved = read(path).replace('"Go","x":0', '"Go","x":-20');
  vault.write({ [path]: moved });
  expect((await call('read_live_canvas', { path: 'Plan' })).text).toMatch(/^\*\{"id":"a".*\n\{"id":"b"/m);
  const edit = await call('edit_live_canvas', {
    path,
    nodes: [
      { id: 'a', text: 'Fly' },
      { id: 'b', text: 'Rest' },
    ],
  });
  expect([edit.outcome, read(path)]).toEqual(['mixed', moved.replace('Stay', 'Rest')]);
  await vault.json(['suggestions', 'accept', edit.suggestion]);
  expect(read(path)).toBe(moved.replace('Stay', 'Rest').replace('Go', 'Fly'));
});

test('a canvas names no closed file, and a web page on it is reviewed', async () => {
  const { call, read } = await open({
    'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
    'Private/a.png': 'secret',
    'Templates/Board.canvas':
      '{"nodes":[{"id":"t","type":"text","text":"{{title}}","x":0,"y":0,"width":99,"height":60}]}',
    'Broken.canvas': '{"nodes":[\n{"id":"a"}\n{',
  });
  const { path } = await call('create_live_canvas', { title: 'Say "hi"', template: 'Board' });
  const before = read(path);
  expect(JSON.parse(before).nodes[0].text).toBe('Say "hi"');
  for (const node of [{ file: 'Private/a.png' }, { file: 'a.png' }, { type: 'group', background: 'Private/a.png' }])
    expect((await call('edit_live_canvas', { path, nodes: [node] })).isError).toBe(true);
  const linked = await call('edit_live_canvas', { path, nodes: [{ url: 'https://example.com' }] });
  expect([linked.outcome, read(path)]).toEqual(['suggested', before]);
  expect((await call('read_live_canvas', { path: 'Broken' })).text).toMatch(/^Broken.canvas: .*line 3/);
});

test("an agent writes slides, and its edit to a person's bullet waits for review", async () => {
  const { vault, call, read } = await open();
  const { path } = await call('create_live_slides', { title: 'Talk', content: '# One\n\n- a\n- b\n\n---\n\n# Two' });
  const typed = read(path).replace('- b', '- mine');
  expect(typed).toMatch(/^---\ntype: slides\n---\n# One/);
  vault.write({ [path]: typed });
  expect((await call('read_live_slides', { path })).text).toContain('[1.2 list item] - a\n[1.3 list item*] - mine');
  const edits = [
    { op: 'replace', at: '1.2', text: '- A' },
    { op: 'remove', at: '1.3', text: null },
    { op: 'remove', at: 2 },
  ];
  const edit = await call('edit_live_slides', { path, edits });
  expect([edit.outcome, read(path)]).toEqual(['mixed', '---\ntype: slides\n---\n# One\n\n- A\n- mine\n']);
  await vault.json(['suggestions', 'accept', edit.suggestion]);
  expect(read(path)).toBe('---\ntype: slides\n---\n# One\n\n- A\n');
});
