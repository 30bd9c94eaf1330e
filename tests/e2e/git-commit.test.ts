import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectMcp, connectSocket } from '../support/clients.ts';
import { makeVault, vaultAt } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { cloneOf, commitAll, git, makeRepository, scriptedModel, withGit } from '../support/git.ts';

const MEMORY = 'Vaultroom/Memory/assistant';
const PLAN = Array.from({ length: 30 }, (_, at) => `Line ${at}.\n`).join('');
const remember = (title) => ['remember', { title, body: `${title} matters.` }];
const edit = (path, find, replace, more) => ['edit_live_doc', { path, edits: [{ find, replace }], ...more }];
const status = (vault) => vault.git('status', '--porcelain', '-uall');
const changedIn = (vault, commit = 'HEAD') =>
  vault
    .git('show', '--format=', '--name-only', '--no-renames', commit)
    .replace(/Chat\/2.*/, 'Chat')
    .split('\n');
const CHAT = 'Vaultroom/Channels/general/Chat';

async function committing(files = { 'Notes/Plan.md': PLAN }) {
  const model = await scriptedModel();
  const vault = await makeRepository(model, files);
  await vault.json(['git', 'commit']);
  return Object.assign(vault, { model });
}

test('opening a fresh clone and reading it leave git status clean', async () => {
  const model = await scriptedModel();
  const first = await makeRepository(model, { 'Notes/Plan.md': `${PLAN}%% @assistant look at this %%\n` });
  await first.turn('Remember tea', remember('Tea'), edit('Notes/Plan.md', 'Line 3.', 'Three.', { suggest: true }));
  first.write({ [`${MEMORY}/coffee.md`]: 'Written by hand, and in no index.\n' });
  commitAll(first);

  const vault = cloneOf(first.folder, model);
  for (const command of ['doctor', 'search tea', 'channels', 'threads', 'cost', 'git', 'suggestions list'])
    await vault.json(command.split(' '));
  const bridge = await vault.serve();
  expect((await fetch(bridge.url)).ok).toBe(true);
  const socket = await connectSocket(bridge);
  for (const method of ['room', 'suggestions', 'providers', 'doctor']) await socket.request(method);
  expect((await socket.request('history', { limit: 50 })).messages).toHaveLength(2);
  await socket.request('note', { target: 'Plan' });
  const mcp = await connectMcp(vault);
  expect((await mcp.call('recall_memory', { query: 'coffee' })).hits).toHaveLength(1);
  for (const name of ['read_live_file', 'read_live_doc', 'note_links']) await mcp.call(name, { path: 'Notes/Plan.md' });
  for (const name of ['list_notes', 'read_chat']) await mcp.call(name, {});
  await new Promise((done) => setTimeout(done, 1000));
  expect(vault.git('status', '--porcelain', '--ignored')).toBe('');

  vault.write({ [`${MEMORY}/milk.md`]: 'A new hand edit.\n' });
  await expect.poll(() => vault.read(`${MEMORY}/index.md`), { timeout: 10_000 }).toMatch(/coffee\.md[^]*milk\.md/);
});

test('nothing is committed until this device says so', async () => {
  const vault = await makeRepository(await scriptedModel());
  vault.write({ 'Vaultroom/Vaultroom.md': vault.read('Vaultroom/Vaultroom.md').replace('---\n', '---\ngit: sync\n') });
  await vault.turn('Hello');
  expect(await vault.json(['git'])).toEqual({ mode: 'off', waiting: 0 });
  expect(vault.git('rev-list', '--count', 'HEAD')).toBe('1');
});

test('a turn is one commit by its agent, and the person’s work stays staged or unstaged, also in the same file', async () => {
  const vault = await committing({ 'Notes/Plan.md': PLAN, 'Other.md': 'one\n' });
  vault.write({ 'Notes/Plan.md': PLAN.replace('Line 9.', 'Staged.'), 'Other.md': 'two\n' });
  vault.git('add', '-A');
  vault.write({
    'Notes/Plan.md': vault.read('Notes/Plan.md').replace('Line 11.', 'Unstaged.'),
    [`${MEMORY}/private.md`]: 'Not for git yet.\n',
  });
  await vault.turn(
    'Remember and edit',
    remember('Tea'),
    edit('Notes/Plan.md', 'Line 10.', 'The agent’s.'),
    ['create_live_doc', { title: 'New', path: 'Notes/', content: 'First words.' }],
    edit('Notes/New.md', 'First', 'Last'),
  );

  expect(vault.git('log', '--format=%an: %s')).toBe('Assistant: Reply in general\nPerson: By hand');
  const memory = ['.gitattributes', 'index.md', 'log.md', 'tea.md'].map((name) => `${MEMORY}/${name}`);
  expect(changedIn(vault)).toEqual(['Notes/New.md', 'Notes/Plan.md', CHAT, ...memory]);
  expect(vault.git('show', 'HEAD:Notes/Plan.md')).toBe(PLAN.replace('Line 10.', 'The agent’s.').trimEnd());
  const added = (...args) => vault.git('diff', ...args).match(/^\+[^+].*/gm);
  expect(added('--cached')).toEqual(['+Staged.', '+two']);
  expect(added()).toEqual(['+Unstaged.', expect.stringContaining('(private.md)')]);
});

test('an edit to what the person has not committed is left out, as are their edits to the transcript', async () => {
  const vault = await committing();
  await vault.turn('First question');
  const [chat] = vault.git('ls-files', CHAT).split('\n');
  vault.write({ 'Notes/Diary.md': 'A secret.\n', [chat]: vault.read(chat).replace('First', 'Reworded') });
  await vault.turn('Second question', edit('Notes/Diary.md', 'A secret', 'The secret'));
  expect(changedIn(vault)).toEqual([CHAT]);
  expect(vault.git('log', '-1', '--format=%b')).toContain('Notes/Diary.md');
  expect(vault.git('diff').match(/^[-+]>.*/gm)).toEqual(['-> First question', '+> Reworded question']);
});

test('accepting, moving and undoing are committed too', async () => {
  const vault = await committing({ 'Notes/Plan.md': PLAN, 'Links.md': 'See [[Plan]].\n\nMore.\n' });
  const reply = await vault.turn(
    'Remember',
    remember('Tea'),
    edit('Notes/Plan.md', 'Line 3.', 'Three.', { suggest: true }),
  );
  expect(changedIn(vault).at(-1)).toMatch(/^Vaultroom\/Suggestions\//);
  await vault.json(['suggestions', 'accept', reply]);
  expect(vault.git('log', '-1', '--format=%an: %s')).toBe('Assistant: Accept a suggestion in general');
  expect(status(vault)).toBe('');
  await vault.json(['undo', reply]);
  expect(status(vault)).toBe('');
  expect(vault.git('show', 'HEAD:Notes/Plan.md')).toBe(PLAN.trimEnd());
  expect(vault.git('show', `HEAD:${MEMORY}/index.md`)).not.toContain('tea.md');

  vault.write({ 'Links.md': 'See [[Plan]].\n\nMine.\n', 'Notes/Plan.md': `${PLAN}Mine too.\n` });
  const move = await vault.turn('Move it', ['move_note', { path: 'Notes/Plan.md', to: 'Notes/Roadmap.md' }]);
  await vault.json(['suggestions', 'accept', move]);
  expect(changedIn(vault)).toEqual(expect.arrayContaining(['Links.md', 'Notes/Plan.md', 'Notes/Roadmap.md']));
  expect(vault.git('diff', 'HEAD').match(/^[-+]\w.*/gm)).toEqual(['-More.', '+Mine.', '+Mine too.']);
});

test('the summary is committed once it is written', async () => {
  const vault = await committing();
  vault.model.summarise = () => 'They spoke at length.';
  for (const word of ['one ', 'two ', 'six ']) await vault.turn(word.repeat(700));
  expect(vault.git('log', '--format=%an: %s')).toContain('Assistant: Summarise general');
  expect(status(vault)).toBe('');
});

test('a vault in a subfolder, with no commit or name yet, odd names, ignored files and CRLF', async () => {
  const model = await scriptedModel();
  const top = scratchFolder({ '.gitignore': 'Chat/\n', 'code.js': '' });
  const folder = join(top, 'my [vault] é');
  git(top, 'init', '-q');
  git(top, 'config', 'core.autocrlf', 'true');
  git(top, 'add', 'code.js');
  const vault = withGit(vaultAt(folder, model.env), model);
  vault.write({ 'Home.md': '' });
  await vault.json(['init']);
  await vault.json(['git', 'commit']);
  const room = 'Vaultroom/Channels/general';
  await vault.turn('Go', ['create_live_doc', { title: '-a (b) 日本', content: 'one\ntwo\n' }]);
  await vault.turn('Again', edit(`${room}/-a (b) 日本.md`, 'two', 'three'));
  expect(git(top, 'ls-tree', '-r', '--name-only', 'HEAD')).toBe(`my [vault] é/${room}/-a (b) 日本.md`);
  expect(vault.git('show', `HEAD:./${room}/-a (b) 日本.md`)).toMatch(/one\nthree$/);
  expect(git(top, 'status', '--porcelain', '-uno')).toBe('A  code.js');
});

test.each([
  ['HEAD is detached', (vault) => vault.git('switch', '-q', '--detach'), (vault) => vault.git('switch', '-q', 'main')],
  [
    'a merge is under way',
    (vault) => vault.write({ '.git/MERGE_HEAD': `${vault.git('rev-parse', 'HEAD')}\n` }),
    (vault) => vault.git('merge', '--quit'),
  ],
  [
    'index.lock',
    (vault) => vault.write({ '.git/index.lock': '' }),
    (vault) => rmSync(join(vault.folder, '.git/index.lock')),
  ],
  [
    'gpg failed',
    (vault) => [vault.git('config', 'commit.gpgSign', 'yes'), vault.git('config', 'gpg.program', 'false')],
    (vault) => vault.git('config', 'commit.gpgSign', 'no'),
  ],
])('with "%s" the reply comes, and its commit waits', async (cause, begin, end) => {
  const vault = await committing();
  begin(vault);
  await vault.turn('Edit', edit('Notes/Plan.md', 'Line 3.', 'Three.'));
  expect(vault.git('rev-list', '--count', 'HEAD')).toBe('1');
  expect(vault.git('diff', '--cached')).toBe('');
  expect((await vault.json(['doctor'])).checks.at(-1)).toMatchObject({
    status: 'warn',
    detail: expect.stringContaining(cause),
  });
  end(vault);
  await vault.turn('Again', edit('Notes/Plan.md', 'Three.', 'Four.'));
  expect(vault.git('rev-list', '--count', 'HEAD')).toBe('3');
  expect(status(vault)).toBe('');
});

test('a signer that is slow to answer holds up no reply', async () => {
  const vault = await committing();
  const signer = join(scratchFolder({ signer: '#!/bin/sh\nsleep 4\nexit 1\n' }), 'signer');
  chmodSync(signer, 0o755);
  vault.git('config', 'commit.gpgSign', 'true');
  vault.git('config', 'gpg.program', signer);
  const socket = await connectSocket(await vault.serve());
  for (const text of ['One', 'Two']) expect(await socket.ask(text)).toMatchObject([{ text: 'Done.' }]);
  const state = await socket.request('git');
  expect([state.waiting > 0, state.problem]).toEqual([true, undefined]);
});

test('a mode that cannot work is refused, with the fix', async () => {
  const vault = await makeVault();
  const refusal = async (mode, options) => (await vault.run(['git', mode], options)).stderr;
  expect(await refusal('on')).toContain('Give off, commit or sync');
  expect(await refusal('commit')).toContain('run "git init"');
  git(vault.folder, 'init', '-q');
  expect(await refusal('commit', { env: { PATH: scratchFolder() } })).toContain('git is not installed');
  expect(await refusal('sync')).toContain('git push -u');
  vault.write({ '.gitignore': 'Vaultroom/\n' });
  expect(await refusal('commit')).toContain('git ignores this room');
  expect((await vault.json(['git'])).mode).toBe('off');
});
