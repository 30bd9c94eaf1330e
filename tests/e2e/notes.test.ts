import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';

const PRIVATE = { 'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n' };

test('list_notes lists by folder, tag, property and date, the last changed first, within the gate', async () => {
  const vault = await makeVault({
    ...PRIVATE,
    'Work/a.md':
      '---\ntags: [Project/alpha]\nStatus: "Done"\nog:url: https://example.com/?a=b\nowner: "[[Team|us]]"\n---\n',
    'Work/Deep/b.md': '\uFEFF---\r\nstatus:\r\n  - open\r\n  - late\r\n---\r\nText #project',
    'Workshop/c.md': '---\nstatus:\n---\n`#project` and #projects; status: done',
    'Work/scan.pdf': '',
    'Private/d.md': '---\nstatus: done\n---\n#project',
    'Vaultroom/Memory/assistant/e.md': '#project',
  });
  const change = (path, time) => utimesSync(join(vault.folder, path), new Date(time), new Date(time));
  change('Work/a.md', '2026-05-08T23:30:00Z');
  change('Work/Deep/b.md', '2026-05-09T00:30:00Z');
  change('Work/scan.pdf', '2026-01-01');
  const { call } = await connectMcp(vault);
  const list = async (args) => (await call('list_notes', args)).notes.map(({ path }) => path.split('/').pop());

  const cases = [
    [{}, ['c.md', 'b.md', 'a.md']],
    [{ folder: '/work/' }, ['b.md', 'a.md']],
    [{ folder: 'Work', allFiles: true }, ['b.md', 'a.md', 'scan.pdf']],
    [{ folder: 'Private' }, []],
    [{ folder: '../' }, []],
    [{ tag: '#PROJECT' }, ['b.md', 'a.md']],
    [{ tag: 'project/alpha' }, ['a.md']],
    [{ property: 'status' }, ['b.md', 'a.md']],
    [{ property: 'status=done' }, ['a.md']],
    [{ property: 'status: late', tag: 'project' }, ['b.md']],
    [{ property: 'owner=[[Team]]' }, ['a.md']],
    [{ since: '2026-05-08', until: '2026-05-08' }, ['a.md']],
    [{ since: '2026-05-09', until: '2026-05-09T00:30:00Z' }, ['b.md']],
    [{ since: '7d' }, ['c.md']],
    [{ until: '7 d' }, ['b.md', 'a.md']],
    [{ since: 'yesterday' }, ['c.md']],
    [{ since: '2026-05', until: '2026-05' }, ['b.md', 'a.md']],
    [{ property: 'status:done' }, ['a.md']],
    [{ property: 'og:url' }, ['a.md']],
    [{ property: 'og:url=https://example.com/?a=b' }, ['a.md']],
  ];
  for (const [args, expected] of cases) expect(await list(args), JSON.stringify(args)).toEqual(expected);
  expect(await call('list_notes', { limit: 1 })).toMatchObject({
    total: 3,
    text: expect.stringMatching(/^The 1 last changed of 3:\n.* \[\[Workshop\/c\|c\]\]$/),
  });
  expect(await call('list_notes', { since: '05/08/2026' })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^since: /),
  });

  vault.write({ 'Workshop/c.md': '#project' });
  await vi.waitFor(async () => expect(await list({ tag: 'project' })).toEqual(['c.md', 'b.md', 'a.md']), 20_000);
});

test('note_links gives links and backlinks as Obsidian resolves them, within the gate', async () => {
  const vault = await makeVault({
    ...PRIVATE,
    'Trips/My plan.md':
      '[[Budget#Food|food]] ![[map.png]] [[Unwritten]] [[Secret]] [web](https://example.com/a.md) `[[Code]]` [v2](../Plan%20[v2].md)',
    'Budget.md': '---\nfor: "[[Trips/My plan]]"\n---\n',
    'Plan [v2].md': '',
    'map.png': '',
    'Trips/Near.md': 'Intro\nSee [[my plan#Day 1]] first.',
    'Trips/Deep/Relative.md': '[it](../My%20plan.md#top)',
    'Work/My plan.md': '',
    'Work/Other.md': '[[My plan]]\n```\n[[Trips/My plan]]\n```',
    'Private/Secret.md': '[[Trips/My plan]]',
  });
  const { call } = await connectMcp(vault);
  const { links, backlinks, text } = await call('note_links', { path: 'Trips/My plan' });
  expect(links).toEqual([
    { target: 'Budget', path: 'Budget.md' },
    { target: 'map.png', path: 'map.png' },
    { target: 'Unwritten' },
    { target: 'Secret' },
    { target: '../Plan [v2].md', path: 'Plan [v2].md' },
  ]);
  expect(backlinks).toEqual([
    { path: 'Budget.md', text: 'for: "[[Trips/My plan]]"' },
    { path: 'Trips/Deep/Relative.md', text: '[it](../My%20plan.md#top)' },
    { path: 'Trips/Near.md', text: 'See [[my plan#Day 1]] first.' },
  ]);
  expect(text).toContain('[Plan \\[v2\\]](Plan%20%5Bv2%5D.md)');
  expect((await call('note_links', { path: 'Private/Secret.md' })).isError).toBe(true);
});

test('note_links follows canvases, and names a file once however its links are spelled', async () => {
  const nodes = [
    { type: 'file', file: 'Work/Plan.md' },
    { type: 'text', text: 'See [[plan]] and [[Budget]]', y: 1 },
  ];
  const vault = await makeVault({
    'Board.canvas': JSON.stringify({ nodes }),
    'Torn.canvas': '{"nodes": [{"text": "[[Budget]]',
    'Work/Plan.md': '',
    'Budget.md': '',
  });
  const { call } = await connectMcp(vault);
  const { links } = await call('note_links', { path: 'Board.canvas' });
  expect(links.map(({ path }) => path)).toEqual(['Work/Plan.md', 'Budget.md']);
  expect((await call('note_links', { path: 'Budget' })).backlinks).toEqual([
    { path: 'Board.canvas', text: 'See [[plan]] and [[Budget]]' },
  ]);
  expect((await call('note_links', { path: 'Torn.canvas' })).text).toContain('not a valid canvas');
});
