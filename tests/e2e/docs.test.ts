import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNote } from '../../bridge/vault/frontmatter.ts';
import { localDay } from '../../core/layout.ts';
import { connectMcp, connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';

const HERE = 'Vaultroom/Channels/general';

async function open(files = {}) {
  const vault = await makeVault({
    'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
    [`${HERE}/general.md`]: '---\nid: general\nwrites: [Work]\n---\n',
    'Private/Secret.md': 'hidden',
    'Work/Note.md': 'one two\n',
    ...files,
  });
  const read = (path) => readFileSync(join(vault.folder, path), 'utf8');
  return { vault, read, ...(await connectMcp(vault)) };
}

test('an agent creates, reads and edits a note, with all of a call or none', async () => {
  const { call, read } = await open({ 'Work/a.csv': 'a' });
  const { path } = await call('create_live_doc', { title: 'Plan', content: '# Plan\n\n## Costs\n\n- tea\n' });
  expect(path).toBe(`${HERE}/Plan.md`);
  const edits = [
    { heading: 'Costs', append: '- cake', find: null },
    { property: 'done', value: false },
  ];
  const refused = await call('edit_live_doc', { path, edits: [...edits, { find: 'coffee', replace: '' }] });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('Edit 3') });
  expect(read(path)).toBe('# Plan\n\n## Costs\n\n- tea\n');
  expect((await call('edit_live_doc', { path: '[[Plan]]', edits })).outcome).toBe('applied');
  expect(read(path)).toBe('---\ndone: false\n---\n# Plan\n\n## Costs\n\n- tea\n- cake\n');
  expect((await call('read_live_doc', { path: 'Plan#Costs' })).text).toBe('## Costs\n\n- tea\n- cake\n');
  expect((await call('edit_live_doc', { path: 'Work/a.csv', edits })).text).toContain('not a note');
  expect((await call('read_live_doc', { path: 'Private/Secret.md' })).text).toContain('outside');
});

test.each(['type: sheet', 'Type: "Slides"', 'type: [sheet]', 'type: sheet\nbad: a: b'])(
  'a text edit to a note with %j is a suggestion',
  async (yaml) => {
    const note = `---\n${yaml}\n---\n| Rent |\n| - |\n`;
    const { call, read } = await open({ 'Work/S.md': note });
    const path = 'Work/S.md';
    for (const edit of [
      { find: 'Rent', replace: 'Tea' },
      { find: yaml, replace: 'a: b' },
    ]) {
      const result = await call('edit_live_doc', { path, edits: [edit] });
      expect(result).toMatchObject({ outcome: 'suggested', why: expect.stringContaining('a person wrote') });
    }
    expect((await call('comment_live_doc', { path, quote: 'Rent', text: 'High' })).outcome).toBe('suggested');
    expect(read(path)).toBe(note);
  },
);

test('edit then undo gives the original bytes', { timeout: 60_000 }, async () => {
  const { vault, read } = await open();
  const { request } = await connectSocket(await vault.serve());
  const { call } = await connectMcp(vault);
  const line = fc.constantFrom('', 'text', '- item', '## Sub', '| a |', '  ', 'é 😀', '> quote');
  const lines = fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n', '\r\n', '\r')), { maxLength: 6 });
  const start = fc.constantFrom('', '\uFEFF', '---\nid: 007\n---\n', '\uFEFF---\r\nid: 007\r\n---\r\n');
  const note = fc
    .tuple(start, lines, fc.constantFrom('\n# Top\nneedle\r\npin\n'), lines, fc.constantFrom('', 'last'))
    .map((parts) => parts.flat(2).join(''));
  const edit = fc.constantFrom(
    { find: 'needle\npin', replace: 'pin\n\nneedle' },
    { append: '- new\n- newer' },
    { heading: 'Top', replace: 'fresh' },
    { heading: 'Top', append: 'more' },
    { heading: 'Top', remove: true },
    { property: 'id', value: ['a', 1] },
  );
  let count = 0;
  await fc.assert(
    fc.asyncProperty(note, edit, fc.boolean(), async (text, first, alsoTags) => {
      const path = `Work/${count++}.md`;
      vault.write({ [path]: text });
      const edits = alsoTags ? [first, { property: 'tags', append: 'x' }] : [first];
      const result = await call('edit_live_doc', { path, edits });
      expect(result.outcome, result.text).toBe('applied');
      expect(read(path)).not.toBe(text);
      expect(read(path).startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
      await request('undo', { id: result.change });
      expect(read(path)).toBe(text);
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('a template is found by name or path, is filled in, and is never run', async () => {
  const { call, read } = await open({
    '.obsidian/templates.json': '{"folder": "/Meta/Templates/", "dateFormat": "YYYY/MM/DD", "timeFormat": ""}',
    'Meta/Templates/Meeting.md':
      '---\nname: {{title}}\nsaid: "{{title}}"\nalso: [{{title}}]\nday: {{date:YYYY-MM-DD}}\n---\n# {{ Title }}\n{{date}} {{time}} {{other}}\n',
    'Meta/Templates/Script.md': '<% tp.file.title %>',
    'Meeting.md': 'not the template',
  });
  const title = 'Q3: "$&" {{date}}';
  const { path } = await call('create_live_doc', { title, template: 'meeting', path: 'Work', content: 'Text' });
  const { properties, body } = parseNote(read(path));
  const day = localDay(Date.now());
  expect(properties).toEqual({ name: title, said: title, also: [title], day });
  expect(body.replace(/\d\d:\d\d/, 'TIME')).toBe(`# ${title}\n${day.replaceAll('-', '/')} TIME {{other}}\n\nText\n`);
  expect(read((await call('create_live_doc', { title: 'B', template: 'Work/Note' })).path)).toBe('one two\n');
  expect((await call('create_live_doc', { title: 'C', template: 'Script' })).outcome).toBe('suggested');
  for (const template of ['Private/Secret', 'Secret', '../x'])
    expect((await call('create_live_doc', { title: 'D', template })).text).toMatch(
      /no .md template.*Meeting; .*Script/,
    );
});

test("daily_note starts a note by the vault's settings, and then finds it", async () => {
  const { call, read } = await open({
    '.obsidian/daily-notes.json': '{"folder":"Work/Days","format":"gggg/[W]ww/ddd D MMMM","template":"Meta/Day"}',
    'Meta/Day.md': '# {{title}}\n{{date}} {{date+1d:dddd}} {{date-1M:MMM}} [[{{yesterday}}]]\n',
  });
  const path = 'Work/Days/2027/W01/Sun 27 December.md';
  expect(await call('daily_note', { date: '2026-12-27' })).toMatchObject({ path, outcome: 'applied' });
  expect(read(path)).toBe('# Sun 27 December\n2026-12-27 Monday Nov [[2026/W52/Sat 26 December]]\n');
  const again = await call('daily_note', { date: '2026-12-27' });
  expect(again).toMatchObject({ path, outcome: 'found', text: expect.stringContaining(read(path)) });
  for (const date of ['01/02/2026', '2026-02-30'])
    expect((await call('daily_note', { date })).text).toContain('YYYY-MM-DD');
});

test('daily_note follows defaults, Periodic Notes, the language of the notes that are there, and the gate', async () => {
  const { call, vault } = await open({ 'Work/2026/März/Montag 2.md': '' });
  const daily = (date) => call('daily_note', { date });
  expect(await daily()).toMatchObject({ path: `${localDay(Date.now())}.md`, outcome: 'suggested' });
  vault.write({
    '.obsidian/daily-notes.json': '{"folder":"Private"}',
    '.obsidian/plugins/periodic-notes/data.json':
      '{"daily":{"enabled":true,"folder":"Work","format":"YYYY/MMMM/dddd D"}}',
  });
  expect((await daily()).text).toContain('outside');
  vault.write({ '.obsidian/daily-notes.json': '{"folder":' });
  expect((await daily()).text).toContain('.obsidian/daily-notes.json cannot be read');
  vault.write({ '.obsidian/community-plugins.json': '["periodic-notes"]' });
  expect((await daily('2026-03-03')).path).toBe('Work/2026/März/Dienstag 3.md');
});

test("an agent comments, and answers a person's comment by the id that it read", async () => {
  const { call, read } = await open({ 'Work/Flat.md': 'Rent is 900 %% too high? %%\r\nDue on Friday\r\n' });
  const path = 'Work/Flat.md';
  const { id } = await call('comment_live_doc', { path, quote: 'Friday', text: 'Which one?' });
  const listed = (await call('read_live_doc', { path })).text;
  expect(listed).toContain(`${id} at "Friday": Assistant: Which one?`);
  const [, theirs] = /(c\w{5}) at "Rent is 900": A person: too high\?/.exec(listed);
  await call('comment_live_doc', { path, id: theirs, text: 'It is the median.', resolve: true });
  expect(read(path).replace(/\d{4}-.{11}/g, 'T')).toBe(
    'Rent is 900 %% too high? %% %% Assistant (agent, T) resolves: It is the median. %%\r\n' +
      'Due on Friday %% Assistant (agent, T) on “Friday”: Which one? %%\r\n',
  );
  expect((await call('comment_live_doc', { path, id: 'c00000', text: 'x' })).text).toContain(`${theirs} (resolved)`);
});

test('daily_note adds to a note as it starts it, and afterwards', async () => {
  const { call, read } = await open({
    '.obsidian/daily-notes.json': '{"folder":"Work","template":"Day"}',
    'Day.md': '## Tasks\n\n## Log\n',
  });
  for (const append of ['- one', '- two']) await call('daily_note', { date: '2026-05-01', heading: 'Tasks', append });
  expect(read('Work/2026-05-01.md')).toBe('## Tasks\n- one\n- two\n\n## Log\n');
});

test("an agent's comment with a mention, and its reply to a person's, raise no offer", async () => {
  const { vault, call } = await open();
  const { request } = await connectSocket(await vault.serve());
  const offers = async () => (await request('history', { limit: 100 })).messages.map(({ text }) => text);
  const arrives = async (name) => {
    vault.write({ [`Work/${name}.md`]: `Rent %% @Assistant ${name} %%` });
    await expect.poll(async () => (await offers()).join(), { timeout: 20_000 }).toContain(name);
  };
  await arrives('First');
  for (const place of [
    { path: 'Note', quote: 'two' },
    { path: 'First', id: 'First' },
  ])
    expect((await call('comment_live_doc', { ...place, text: '@Assistant look' })).outcome).toBe('applied');
  await arrives('Second');
  expect(await offers()).toHaveLength(2);
});
