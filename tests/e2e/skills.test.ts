import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHROMIUM, composer, eventually, messages, openPage } from '../support/browser.ts';
import { connectMcp, connectSocket, transcriptOf } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const SKILLS = 'Vaultroom/Skills';
const skill = (name, properties, body) => ({ [`${SKILLS}/${name}/SKILL.md`]: `---\n${properties}\n---\n${body}\n` });
const FILES = {
  ...skill('trip', 'description: Plans a trip', 'Pack for $ARGUMENTS.'),
  ...skill('review', 'description: Reviews a draft\ndisable-model-invocation: true', 'Be harsh.'),
  ...skill('house-style', 'description: How we write\nuser-invocable: false', 'Short words.'),
  ...skill('private', 'description: Hidden away', 'Hidden steps.'),
  [`${SKILLS}/trip/references/list.md`]: 'Socks',
  [`${SKILLS}/trip/secret.md`]: 'Canary',
  [`${SKILLS}/trip/.env`]: 'Canary',
  [`${SKILLS}/review/rules.md`]: 'No adverbs',
  'Diary.md': 'Canary',
  'Vaultroom/Vaultroom.md': `---\nformat: 1\nexclude: [${SKILLS}/private, ${SKILLS}/trip/secret.md]\n---\n`,
  'Vaultroom/Agents/analyst.md': '---\nname: Ada Lee\n---\nYou count.',
};

async function open(files = FILES) {
  const model = await startModel();
  const vault = await makeVault(files, model.env);
  const bridge = await vault.serve();
  const socket = await connectSocket(bridge);
  const ask = async (text) => (await socket.ask(text), model.requests.at(-1));
  const call = (name, args) => socket.request('callTool', { name, args });
  return { model, vault, bridge, socket, ask, call };
}

test('the prompt lists skills, and has the body of one only in the turn that calls it', async () => {
  const { ask, vault, model } = await open();
  const plain = await ask('Is /trip a skill?');
  expect(plain.system).toMatch(/- house-style: How we write\n.*\n- trip: Plans a trip/);
  expect(plain.system + plain.prompt).not.toMatch(/Pack for|Reviews a draft|Hidden/);

  const called = await ask('@Ada Lee /Trip Porto, $& all');
  expect(called.system).toContain('You are Ada Lee');
  expect(called.prompt).toContain('Pack for Porto, $& all.');
  expect(called.prompt).toContain('references/list.md');
  expect(JSON.stringify(transcriptOf(vault))).toContain('@Ada Lee /Trip Porto, $& all');
  expect(JSON.stringify(transcriptOf(vault))).not.toContain('Pack for');
  for (const text of ['@Ada Lee never /trip', '/trip/plan.md', '/private', '/house-style'])
    expect((await ask(text)).prompt, text).not.toMatch(/Pack for|Hidden|Short words/);

  vault.write(skill('trip', 'description: Packs a bag', 'Take a hat.'));
  await vault.json(['say', '/trip']);
  expect(model.requests.at(-1).system).toContain('- trip: Packs a bag');
  expect(model.requests.at(-1).prompt).toContain('Take a hat.');
  rmSync(join(vault.folder, SKILLS, 'trip/SKILL.md'));
  expect((await ask('/trip')).prompt).toContain('trip/SKILL.md: the file is missing');
});

test('a skill that agents may not load opens only in the turn of a person who calls it', async () => {
  const { ask, model, call } = await open();
  const read = { name: 'read_skill', args: { name: 'review', file: 'rules.md' } };
  model.respond = ({ toolResults }) => (toolResults.length === 0 ? { tools: [read] } : 'Done.');
  expect(await ask('/skill:review')).toMatchObject({
    prompt: expect.stringContaining('Be harsh.'),
    toolResults: ['No adverbs'],
  });
  expect((await ask('Again')).toolResults[0]).toContain('no skill review');

  model.respond = () => 'Done.';
  for (const message of ['/trip Faro', '/review']) await call('scheduler__schedule', { message, in: '1s' });
  const fired = () => model.requests.flatMap(({ prompt }) => (prompt.includes('A scheduled job') ? prompt : []));
  await eventually(fired).toHaveLength(2);
  expect(fired().join()).toContain('Pack for Faro.');
  expect(fired().join()).toContain('no job can call it');
  expect(fired().join()).not.toContain('Be harsh.');
});

test('read_skill stays in the skill’s folder, no tool changes a skill, and doctor names the broken', async () => {
  const vault = await makeVault({
    ...FILES,
    ...skill('unsure', 'disable-model-invocation: maybe', 'Steps.'),
    [`${SKILLS}/empty/notes.md`]: 'Soon',
  });
  const at = (path) => join(vault.folder, SKILLS, path);
  symlinkSync(join(vault.folder, 'Diary.md'), at('trip/link.md'));
  symlinkSync(scratchFolder({ 'SKILL.md': 'Canary' }), at('outside'));
  mkdirSync(at('linked'));
  symlinkSync(join(vault.folder, 'Diary.md'), at('linked/SKILL.md'));
  const { call } = await connectMcp(vault);
  expect((await call('read_skill', { name: 'trip', file: './references\\list.md' })).text).toBe('Socks');
  expect((await call('read_skill', { name: 'trip' })).text).toMatch(/run:\nreferences\/list.md$/);
  expect((await call('read_skill', {})).text).not.toMatch(/Canary|private|review:.*draft|unsure/);
  for (const file of ['link.md', 'secret.md', '.env', '../review/rules.md', '../../../Diary.md', 'references'])
    expect((await call('read_skill', { name: 'trip', file })).text, file).toContain('has no file');
  for (const name of ['private', 'outside', 'linked', 'unsure'])
    expect(await call('read_skill', { name }), name).toMatchObject({ isError: true });
  for (const [name, args] of [
    ['edit_live_doc', { path: `${SKILLS}/trip/SKILL.md`, edits: [{ append: 'More' }] }],
    ['create_live_doc', { title: 'SKILL', path: `${SKILLS}/mine/SKILL.md`, content: 'Mine' }],
    ['move_note', { path: 'Diary.md', to: `${SKILLS}/mine/SKILL.md` }],
  ])
    expect((await call(name, args)).text, name).toContain('is outside what');

  const { checks } = await vault.json(['doctor']);
  expect(checks.filter(({ name }) => name === 'skills').map(({ detail }) => detail)).toEqual([
    expect.stringMatching(/empty\/SKILL.md: the file is missing/),
    expect.stringMatching(/linked\/SKILL.md: .*symlink/),
    expect.stringMatching(/outside\/SKILL.md: .*symlink/),
    expect.stringMatching(/unsure\/SKILL.md: disable-model-invocation/),
  ]);
});

test('many skills, and a long one, take a bounded part of the prompt', async () => {
  const many = Array.from({ length: 200 }, (_, at) => skill(`s${at}`, `description: ${'word '.repeat(300)}`, 'Do.'));
  const long = skill('long', 'description: Long', `${'x'.repeat(60_000)} The end.`);
  const { ask, call } = await open(Object.assign(long, ...many));
  const { system, prompt } = await ask('/long');
  expect(system.length).toBeLessThan(10_000);
  expect(system).toContain('…and 164 more');
  expect(prompt).toContain('offset 50000 has the rest');
  expect((await call('read_skill', { name: 'long', offset: 50_000 })).text).toBe(`${'x'.repeat(10_000)} The end.`);
});

test('a skill from another program keeps its words and its switches', async () => {
  const path = '.claude/skills/Log Day/SKILL.md';
  const properties =
    "description: Use when: it's late,\r\n  or: early\r\nargument-hint: [a] [b]\r\ndisable-model-invocation: true";
  const { socket, ask, vault } = await open({ [path]: `\uFEFF---\r\n${properties}\r\n---\r\nAdd <% tp.date %>.\r\n` });
  await socket.request('adopt', { paths: [path] });
  expect(readFileSync(join(vault.folder, SKILLS, 'Log Day/SKILL.md'), 'utf8')).not.toContain('<%');
  expect((await socket.request('completeSkill', { query: 'log' })).options).toEqual([
    { insert: '/log-day', label: '/log-day', detail: "Use when: it's late, or: early" },
  ]);
  const { system, prompt } = await ask('/log-day');
  expect(prompt).toContain('Add <% tp.date %>.');
  expect(system).not.toContain('log-day');
});

test('the template’s skills name real tools, and their steps work', async () => {
  const { ask, call, vault } = await open({ 'Plan.md': '- [ ] Pay the rent 📅 2031-03-04' });
  const { body } = await ask('I chose the blue tiles.');
  expect(Buffer.byteLength(JSON.stringify(body))).toBeLessThan(20_000);
  const { tools } = await connectMcp(vault);
  for (const name of ['daily-briefing', 'weekly-review', 'tidy-memory']) {
    const { text } = await call('read_skill', { name });
    for (const [, tool] of text.matchAll(/`([a-z]+_[a-z_]+)`/g))
      expect(['more_tools', ...tools.map((one) => one.name)]).toContain(tool);
    for (const [, kind] of text.matchAll(/`kind: (.+?)`/g)) expect(JSON.stringify(body.tools)).toContain(`"${kind}"`);
  }
  const text = async (name, args) => (await call(name, args)).text;
  expect(await text('list_notes', { since: '2d' })).toContain('Plan');
  expect(await text('search_room', { query: '"2031-03-04"' })).toContain('Pay the rent');
  expect(await text('search_room', { query: 'after:7d from:me', limit: 30 })).toContain('blue tiles');

  const remember = async (args) => (await call('remember', args)).structured.path;
  const supersedes = [await remember({ title: 'Tea', body: 'Green' }), await remember({ title: 'Tea', body: 'Hot' })];
  const [, path] = /`(\S+index\.md)`/.exec(await text('read_skill', { name: 'tidy-memory' }));
  expect(await text('read_live_file', { path })).toContain('tea-2.md');
  await remember({ title: 'Tea', body: 'Green and hot', supersedes });
  expect((await call('recall_memory', { query: 'tea' })).structured.hits).toHaveLength(1);
});

test('a skill that has the name of one in the template is taken in beside it', async () => {
  const names = readdirSync(new URL('../../vault-template/Skills', import.meta.url)).sort();
  const { socket } = await open(Object.fromEntries(names.map((name) => [`.claude/skills/${name}/SKILL.md`, 'Mine.'])));
  const { sources } = await socket.request('adoptable');
  expect(sources.map(({ target }) => target)).toEqual(names.map((name) => `${SKILLS}/my-${name}/SKILL.md`));
});

const labels = (page) => page.getByRole('listbox').getByRole('option').locator('div').allTextContents();

test.skipIf(!CHROMIUM)('the composer completes skills beside its commands, and waits for arguments', async () => {
  const { bridge, model } = await open();
  const page = await openPage(bridge.url);
  await composer(page).fill('/rev');
  await eventually(() => labels(page)).toEqual(['/review', '/skill:review', '/weekly-review']);
  await composer(page).fill('@Ada Lee /');
  await eventually(() => labels(page)).toEqual([
    '/daily-briefing',
    '/review',
    '/tidy-memory',
    '/trip',
    '/weekly-review',
  ]);
  await composer(page).fill('/tr');
  await composer(page).press('Enter');
  await eventually(() => composer(page).inputValue()).toBe('/trip ');
  await page.keyboard.type('Porto');
  await composer(page).press('Enter');
  await messages(page, 'agent').getByText('Hello.').waitFor();
  expect(model.requests.map(({ prompt }) => prompt)).toEqual([expect.stringContaining('Pack for Porto.')]);
});

test.skipIf(!CHROMIUM)('a phone completes skills with no bridge', async () => {
  const { page } = await openPlugin((await makeVault(FILES)).folder, { isPhone: true });
  await composer(page).fill('/skill:');
  await eventually(() => labels(page)).toHaveLength(5);
  expect(await labels(page)).toContain('/trip');
});
