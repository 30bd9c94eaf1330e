import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { parseNote } from '../../bridge/vault/frontmatter.ts';
import { connectSocket, transcriptOf } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

const NOTES = {
  'Trips/Lisbon.md': '# Lisbon\n\n## Costs\n\nThe trip cost 1240 euros.',
  'Work/Lisbon.md': 'The office moves in May.',
};
const ADA = { 'Vaultroom/Agents/analyst.md': '---\nname: Ada\nrole: Numbers\ntags: [money]\n---\nCount twice.' };

async function setUp(respond, files = NOTES) {
  const model = await startModel(respond);
  return { model, vault: await makeVault(files, model.env) };
}

test.each(['in its own process', 'through a running bridge'])(
  'say, %s: the agent searches, remembers and answers',
  async (where) => {
    const { model, vault } = await setUp(({ toolResults }) => {
      if (toolResults.length === 0) return { tools: [{ name: 'search_room', args: { query: 'trip cost' } }] };
      if (toolResults.length === 1)
        return {
          tools: [
            { name: 'remember', args: { title: 'Lisbon total', body: 'It came to 1240 euros.', tags: ['travel'] } },
          ],
        };
      return '€1,240, according to [[Lisbon#Costs]].';
    });
    if (where.includes('bridge')) await vault.serve();

    const { id, replies } = await vault.json(['say', 'What did the trip cost?']);
    const text = '€1,240, according to [[Trips/Lisbon#Costs|Lisbon]].';
    expect(replies).toEqual([{ id: expect.any(String), from: 'assistant', text }]);
    expect(model.requests[1].toolResults[0]).toContain('The trip cost 1240 euros.');
    expect(model.requests[1].toolResults[0]).not.toContain('What did the trip cost?');

    const path = 'Vaultroom/Memory/assistant/lisbon-total.md';
    expect(transcriptOf(vault).messages).toMatchObject([
      { id, kind: 'person', text: 'What did the trip cost?', meta: { by: 'me' } },
      { kind: 'agent', text, meta: { re: id, model: 'local/test', usage: { input: 300, output: 60 }, files: [path] } },
    ]);
    expect(parseNote(readFileSync(join(vault.folder, path), 'utf8')).properties).toMatchObject({
      type: 'Memory',
      title: 'Lisbon total',
      description: 'It came to 1240 euros.',
      resource: expect.stringContaining(id),
      tags: ['travel'],
      timestamp: expect.stringMatching(/^\d{4}-.*T.*\+00:00$/),
      generated: { by: expect.stringMatching(/^vaultroom\/\d/), at: expect.any(String) },
      source: expect.stringMatching(new RegExp(`^\\[\\[Vaultroom/Channels/general/Chat/.*#\\^${id}`)),
    });
  },
);

test('with no model, the reply gives passages and memories as links, and the step that adds one', async () => {
  const vault = await makeVault({ ...NOTES, 'Vaultroom/Memory/assistant/Budget.md': 'A trip may cost 2000 at most.' });
  await vault.json(['say', 'trip cost?']);
  const [{ text }] = (await vault.json(['say', 'trip cost?'])).replies;
  expect(text).toMatch(/^No model is set up/);
  expect(text).toContain('[[Trips/Lisbon#Costs|Lisbon › Costs]]: The trip cost 1240 euros.');
  expect(text).toContain('[[Vaultroom/Memory/assistant/Budget|Budget]]');
  expect(text).not.toContain('/Chat/');
  expect(text).toContain('vaultroom model');

  const model = await startModel(() => 'A real answer.');
  await vault.json(['model', 'local/test', '--base-url', model.url, '--key'], { input: 'secret-key-123\n' });
  expect((await vault.run(['say', 'And now?'])).stdout).toBe('A real answer.\n');
  expect(model.requests[0].headers.authorization).toBe('Bearer secret-key-123');
  expect(JSON.stringify(readFiles(vault.folder))).not.toMatch(new RegExp(`secret-key-123|${model.url}`));
});

describe('the prompt', () => {
  test('holds the instructions, three memories, five messages from everyone, and the objects', async () => {
    const memories = Object.fromEntries(
      [1, 2, 3, 4].map((count) => [`Vaultroom/Memory/analyst/m${count}.md`, `Invoice fact ${count}`]),
    );
    const { model, vault } = await setUp(({ prompt }) => `reply-${/question-(\d)$/.exec(prompt)?.[1]}`, {
      ...ADA,
      ...memories,
      'Vaultroom/Memory/analyst/other.md': 'The cat is grey.',
      'Vaultroom/Memory/assistant/theirs.md': 'An invoice of the Assistant.',
      'Vaultroom/Channels/general/Budget.md': '',
    });
    const { ask } = await connectSocket(await vault.serve());
    for (const count of [1, 2, 3, 4]) await ask(`question-${count}`);
    await ask('@Ada where is the invoice?');

    const { system, prompt } = model.requests.at(-1);
    expect(system).toMatch(/You are Ada.*Numbers\s+Count twice\./);
    expect(prompt.match(/Invoice fact \d/g)).toHaveLength(3);
    expect(prompt).not.toMatch(/cat is grey|of the Assistant/);
    expect(prompt.split('The latest messages')[1].match(/(question|reply)-\d/g)).toEqual([
      'reply-2',
      'question-3',
      'reply-3',
      'question-4',
      'reply-4',
    ]);
    expect(prompt).toContain('Vaultroom/Channels/general/Budget.md');
    expect(prompt).toMatch(/\n@Ada where is the invoice\?$/);
  });

  test('is the same after a restart', async () => {
    const { model, vault } = await setUp(() => 'Noted.', { 'Vaultroom/Memory/assistant/a.md': 'Tea, not coffee.' });
    const bridge = await vault.serve();
    const { ask, request } = await connectSocket(bridge);
    await ask('Hello');
    model.respond = () => ({ hang: true });
    await request('post', { text: 'Coffee?' });
    await vi.waitFor(() => expect(model.requests).toHaveLength(2), 20_000);
    await bridge.kill();
    await vault.serve();
    await vi.waitFor(() => expect(model.requests).toHaveLength(3), 20_000);
    expect(model.requests[2].body).toEqual(model.requests[1].body);
  });

  test('follows hand edits at once: a memory changed, renamed and deleted, and new instructions', async () => {
    const { model, vault } = await setUp(() => 'Fine.', {});
    const { ask } = await connectSocket(await vault.serve());
    const next = async () => (await ask('Which drink?'), model.requests.at(-1));
    const file = (name) => join(vault.folder, 'Vaultroom/Memory/assistant', name);
    vault.write({ 'Vaultroom/Memory/assistant/a.md': 'The drink is tea.' });
    expect((await next()).prompt).toContain('is tea');
    writeFileSync(file('a.md'), 'The drink is ale.');
    expect((await next()).prompt).toContain('is ale');
    renameSync(file('a.md'), file('b.md'));
    expect((await next()).prompt).toMatch(/^(?![^]*a\.md)[^]*b\.md/);
    rmSync(file('b.md'));
    vault.write({ 'Vaultroom/Agents/assistant.md': '---\nname: Assistant\n---\nRhyme.' });
    expect(await next()).toMatchObject({
      prompt: expect.not.stringContaining('is ale'),
      system: expect.stringContaining('Rhyme.'),
    });
  });

  test('says that a long memory is cut, and shows the part that matches', async () => {
    const { model, vault } = await setUp(() => 'Fine.', {
      'Vaultroom/Memory/assistant/long.md': `${'Filler words here.\n\n'.repeat(1500)}The safe opens with 4711.`,
    });
    await vault.json(['say', 'How does the safe open?']);
    expect(model.requests[0].prompt).toMatch(/4711[^]*\[Cut:/);
    expect(model.requests[0].prompt.length).toBeLessThan(4000);
  });

  test('carries an embedded image, unless the gate denies it', async () => {
    const { model, vault } = await setUp(() => 'A dot.', {
      'Pictures/dot.png': 'GIF89a',
      'Private/scan.png': 'closed',
      'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
    });
    await vault.json(['say', '![[dot.png]] and ![[Private/scan.png]]']);
    const [{ body, prompt }] = model.requests;
    expect(JSON.stringify(body).match(/data:image[^"]*/g)).toEqual([`data:image/gif;base64,${btoa('GIF89a')}`]);
    expect(prompt).toContain('You cannot see the image Private/scan.png');
  });
});

test('a reply is inert in the note, and whole in the next prompt', async () => {
  const hostile =
    '```dataviewjs\nx\n```\n<%+ tp.x %> <iframe src="https://example.com"> ![](https://example.com/a.png)';
  const { model, vault } = await setUp(() => hostile);
  expect((await vault.json(['say', 'one'])).replies[0].text).toBe(hostile);
  expect(transcriptOf(vault).text).not.toMatch(/```dataviewjs|<%|<iframe|!\[\]/);
  await vault.json(['say', 'two']);
  expect(model.requests[1].prompt).toContain(hostile);
});

test("different agents work side by side, and one agent's turns in order", async () => {
  const gates = [];
  const { model, vault } = await setUp(() => new Promise((resolve) => gates.push(resolve)), ADA);
  const { request } = await connectSocket(await vault.serve());
  await request('post', { text: '@Ada @Assistant first' });
  await request('post', { text: 'second', tags: ['#money'] });
  await vi.waitFor(() => expect(gates).toHaveLength(2), 20_000);
  expect((await request('history', { limit: 5 })).turns.map(({ agent }) => agent)).toEqual([
    'analyst',
    'assistant',
    'analyst',
  ]);
  gates.forEach((open) => open('first answer'));
  await vi.waitFor(() => expect(gates).toHaveLength(3), 20_000);
  expect(model.requests[2]).toMatchObject({
    system: expect.stringContaining('Ada'),
    prompt: expect.stringMatching(/first answer[^]*second$/),
  });
});

test('Ctrl-C stops the turn, and what was written is kept', async () => {
  const { model, vault } = await setUp(() => ({ text: 'So far', hang: true }));
  const say = vault.start(['say', 'Go on']);
  await vi.waitFor(() => expect(say.output.stdout).toBe('So far'), 20_000);
  expect(await say.kill('SIGINT')).toMatchObject({ code: 1, stderr: expect.stringContaining('stopped') });
  await model.requests[0].closed;
  expect(transcriptOf(vault).messages[1]).toMatchObject({ text: 'So far', meta: { cut: 'stopped' } });
});

test('a wrong key is a notice that says what to do, and the message can be retried', async () => {
  const { model, vault } = await setUp(() => ({ status: 401, error: 'Incorrect API key' }));
  const failed = await vault.run(['say', '--json', 'Hello']);
  const { id, replies } = JSON.parse(failed.stdout);
  expect([failed.code, replies]).toEqual([1, []]);
  expect(failed.stderr).toMatch(new RegExp(`^vaultroom: [^\\n]*key[^\\n]*vaultroom retry ${id}\\n$`));

  model.respond = () => 'Now it works.';
  expect(await vault.json(['retry', id])).toMatchObject({ id, replies: [{ text: 'Now it works.' }] });
  expect(transcriptOf(vault).messages.map(({ kind }) => kind)).toEqual(['person', 'notice', 'agent']);
});

test('a broken agent is reported with file and field, and the others keep working', async () => {
  const { vault } = await setUp(() => 'Here.', {
    'Vaultroom/Agents/analyst.md': '---\nname: Ada\nvoiceSpeed: 3\n---\n',
  });
  const fault = {
    code: 1,
    stderr: expect.stringContaining('Vaultroom/Agents/analyst.md: voiceSpeed: must be a number from 0.8 to 1.2'),
  };
  expect(await vault.run(['doctor'])).toMatchObject(fault);
  expect(await vault.run(['say', '@Ada hello'])).toMatchObject(fault);
  expect((await vault.json(['say', 'hello'])).replies).toMatchObject([{ from: 'assistant' }]);
});

test('broken settings pause turns, and the message is answered once they are mended', async () => {
  const { model, vault } = await setUp(() => 'Back.', {
    'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Work\n---\n',
  });
  await vault.serve();
  expect(await vault.run(['say', 'Hello'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/paused.*Vaultroom\.md: line/),
  });
  expect(await vault.run(['search', 'x'])).toMatchObject({ code: 1, stderr: expect.stringContaining('paused') });
  expect(model.requests).toEqual([]);
  vault.write({ 'Vaultroom/Vaultroom.md': '---\nformat: 1\n---\n' });
  await vi.waitFor(
    () => expect(transcriptOf(vault).messages.map(({ kind }) => kind)).toEqual(['person', 'notice', 'agent']),
    20_000,
  );
});

test('a turn makes at most 40 tool calls', async () => {
  const { model, vault } = await setUp(({ toolResults }) =>
    toolResults.length > 0
      ? 'Enough.'
      : { tools: Array(41).fill({ name: 'remember', args: { title: 'Again', body: 'x' } }) },
  );
  await vault.json(['say', 'Go']);
  expect(model.requests[1].toolResults.filter((result) => result.startsWith('Saved'))).toHaveLength(40);
  expect(model.requests[1].toolResults.at(-1)).toContain('TOOL_CALLS_PER_TURN');
});

test('a reply follows a hand-made channel that is renamed during the turn', async () => {
  const { vault } = await setUp(
    () => (
      renameSync(join(vault.folder, 'Vaultroom/Channels/work'), join(vault.folder, 'Vaultroom/Channels/job')),
      'Moved.'
    ),
    { 'Vaultroom/Channels/work/Plan.md': 'x' },
  );
  await vault.json(['say', '--channel', 'work', 'Hello']);
  expect(transcriptOf(vault, 'job').messages.map(({ text }) => text)).toEqual(['Hello', 'Moved.']);
});

test('a model chosen for one command is never swapped for that of the running bridge', async () => {
  const { model, vault } = await setUp(() => 'Hello.');
  await vault.serve();
  const result = await vault.run(['say', 'Private'], { env: { VAULTROOM_MODEL: 'local/other' } });
  expect([result.code, result.stderr, model.requests]).toEqual([
    1,
    expect.stringContaining('the running bridge uses local/test'),
    [],
  ]);
});
