import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseNote } from '../../bridge/vault/frontmatter.ts';
import { transcriptOf } from '../support/clients.ts';
import { makeVault, run } from '../support/command.ts';
import { readFiles, scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const fileOf = (content) => join(scratchFolder({ input: content }), 'input');

describe('init', () => {
  test('adds the room and the plugin to a vault, and changes no note', async () => {
    const own = { 'Note.md': 'mine', 'Vaultroom/Agents/assistant.md': '---\nname: Mine\n---\n' };
    const folder = scratchFolder({ ...own, '.obsidian/community-plugins.json': '["dataview"]' });
    expect((await run(['init'], { cwd: folder })).code).toBe(0);
    const files = readFiles(folder);
    expect(files).toMatchObject(own);
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining(['.obsidian/plugins/vaultroom/main.js', 'Vaultroom/Channels/general/general.md']),
    );
    expect(JSON.parse(files['.obsidian/community-plugins.json'])).toEqual(['dataview', 'vaultroom']);
    expect(parseNote(files['Vaultroom/Vaultroom.md']).properties).toMatchObject({
      format: '1',
      home: expect.stringMatching(/-[0-9a-f]{6}$/),
    });
  });

  test('run again, it brings back nothing that the person removed', async () => {
    const vault = await makeVault({ '.obsidian/community-plugins.json': '[]' });
    rmSync(join(vault.folder, 'Vaultroom/Agents/assistant.md'));
    const before = readFiles(vault.folder);
    await vault.json(['init']);
    expect(readFiles(vault.folder)).toEqual(before);
  });

  test('makes a new folder, and the root may have any name', async () => {
    const folder = join(scratchFolder(), 'My vault');
    await run(['init', folder, '--root', 'AI team']);
    expect((await run(['say', 'Hello'], { cwd: folder })).code).toBe(0);
    expect([existsSync(join(folder, 'AI team/Channels/general/Chat')), existsSync(join(folder, 'Vaultroom'))]).toEqual([
      true,
      false,
    ]);
  });
});

test('every command explains itself', async () => {
  const names = (await run(['--help'])).stdout.match(/(?<=^ {2})[a-z]+/gm);
  expect(names).toEqual(expect.arrayContaining(['init', 'serve', 'say', 'search', 'import', 'mcp', 'doctor']));
  for (const name of names)
    expect(await run([name, '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`vaultroom ${name}`),
    });
});

test('a mistake gets one line that names the cause and the fix', async () => {
  const vault = await makeVault();
  const before = readFiles(vault.folder);
  const cases = [
    [await run(['say', 'x']), /not in a vault.*--vault/],
    [await run(['say', 'x', '--vault', join(vault.folder, 'none')]), /no folder.*init/],
    [await run(['say', 'x', '--vault', scratchFolder()]), /vaultroom init/],
    [await vault.run(['shout']), /no command "shout"/],
    [await vault.run(['say', ' ']), /empty/],
    [await vault.run(['say', '--chanel', 'x', 'y']), /--chanel.*Usage/],
    [await vault.run(['say', '--channel', 'typo', 'x']), /no channel "typo" \(channels: general\)/],
    [await vault.run(['say', '-'], { input: 'x'.repeat(1_000_001) }), /MESSAGE_BYTES/],
    [await vault.run(['search', '--limit', 'ten', 'x']), /--limit/],
    [await vault.run(['mcp', '--agent', 'nobody']), /no agent "nobody"/],
    [await vault.run(['import', 'chat', 'none.jsonl']), /none\.jsonl is not a file/],
    [await vault.run(['import', 'chat', fileOf(Buffer.from('\uFEFF{}', 'utf16le'))]), /not UTF-8/],
    [
      await vault.run(['import', 'chat', '--channel', 'a/b', fileOf('{"at":"2026-01-01","from":"A","text":"x"}')]),
      /channel: must work as a file name/,
    ],
  ];
  for (const [{ code, stderr }, cause] of cases) {
    expect([code, stderr.split('\n').length], stderr).toEqual([1, 2]);
    expect(stderr).toMatch(cause);
  }
  expect(readFiles(vault.folder)).toEqual(before);
});

test("a model's control characters do not reach the terminal, and a person's name reaches the note", async () => {
  const model = await startModel(() => 'a\u001b]0;title\u0007b');
  const vault = await makeVault({}, model.env);
  await vault.json(['device', '--person', 'The owner']);
  expect((await vault.run(['say', '-'], { input: 'From stdin' })).stdout).toBe('a]0;titleb\n');
  expect(transcriptOf(vault).text).toMatch(/^> \[!person\] The owner · .*\n>\n> From stdin$/m);
});

test('imported chat is searchable history that nobody answers', async () => {
  const model = await startModel();
  const vault = await makeVault({}, model.env);
  await vault.serve();
  const lines = [
    { at: new Date().toISOString(), from: 'Guest', text: '@Assistant the key is under the gnome <%+ x %>' },
    { at: '2020-01-01T10:00:00Z', from: 'assistant', text: 'Earlier' },
  ];
  const { ids } = await vault.json([
    'import',
    'chat',
    fileOf(`\uFEFF${lines.map((line) => JSON.stringify(line)).join('\r\n')}\r\n`),
  ]);
  expect((await vault.json(['search', 'gnome'])).hits).toMatchObject([{ id: ids[0], text: lines[0].text }]);
  await vault.json(['say', 'Hello']);
  expect(model.requests).toHaveLength(1);
  expect(transcriptOf(vault).messages.slice(0, 2)).toMatchObject([
    { id: ids[1], kind: 'agent' },
    { id: ids[0], kind: 'person' },
  ]);
});

describe('import agents', () => {
  const analyst = {
    id: '007',
    name: 'Ada: numbers',
    role: 'Counts',
    instructions: '---\nCount twice.',
    tags: ['money'],
    access: 'suggest',
    harness: 'pi',
    model: 'local/test',
    memoryDir: 'Team/Memory',
    voice: { id: 'calm', speed: 0.9 },
  };
  const importAgents = (vault, agents) => vault.run(['import', 'agents', fileOf(JSON.stringify(agents))]);

  test("writes notes that work, may replace the template's Assistant, and can be repeated", async () => {
    const model = await startModel(() => 'Counted.');
    const vault = await makeVault({}, { VAULTROOM_BASE_URL: model.url });
    for (let round = 0; round < 2; round++)
      expect((await importAgents(vault, [analyst, { name: 'Assistant', instructions: 'Be brief.' }])).code).toBe(0);
    const read = (id) => parseNote(readFileSync(join(vault.folder, `Vaultroom/Agents/${id}.md`), 'utf8'));
    const { instructions, voice, ...flat } = analyst;
    expect(read('007')).toEqual({
      properties: { ...flat, voice: voice.id, voiceSpeed: '0.9' },
      body: `\n${instructions}\n`,
    });
    expect(read('assistant').body).toBe('\nBe brief.\n');
    expect((await vault.json(['say', '--tag', 'money', 'Sum?'])).replies).toMatchObject([
      { from: '007', text: 'Counted.' },
    ]);
  });

  test.each([
    [{ name: 'B', voice: { speed: 2 } }, 'agent 2: voice.speed: must be a number from 0.8 to 1.2'],
    [{ id: '../x', name: 'B' }, 'agent 2: id: must work as a file name'],
    [{ id: '007', name: 'B' }, 'agent 2: id: "007" is used twice'],
    [{ name: 'B', memoryDir: 'Vaultroom/Agents' }, 'agent 2: memoryDir:'],
    [{ id: 'MINE', name: 'B' }, 'agent 2: id: "MINE" is taken by Vaultroom/Agents/mine.md'],
  ])('writes nothing when one is %j', async (bad, cause) => {
    const vault = await makeVault({ 'Vaultroom/Agents/mine.md': '---\nname: Mine\n---\n' });
    const before = readFiles(vault.folder);
    expect(await importAgents(vault, [analyst, bad])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(readFiles(vault.folder)).toEqual(before);
  });
});
