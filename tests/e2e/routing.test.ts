import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { connectMcp, connectSocket, transcriptOf } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const TEAM = {
  'Vaultroom/Agents/analyst.md': '---\nname: Ada\nrole: Budgets and numbers\ntags: [money, plans]\n---\n',
  'Vaultroom/Agents/scout.md': '---\nname: Scout\nrole: Travel\ntags: [plans]\n---\n',
};
const settings = (lines) => ({ 'Vaultroom/Vaultroom.md': `---\nformat: 1\n${lines}\n---\n` });
const nameIn = ({ system }) => /^You are (\w+)/.exec(system)[1];
const authors = (messages) => messages.map(({ meta }) => meta.by);

async function setUp(respond = () => 'Done.', files = {}, env = {}) {
  const model = await startModel(respond);
  const vault = await makeVault({ ...TEAM, ...files }, { ...model.env, ...env });
  const bridge = await vault.serve();
  return { model, vault, bridge, ...(await connectSocket(bridge)) };
}

describe('who answers', () => {
  test('a mention, a lone tag, a lone agent and mode mention need no decision', async () => {
    const { model, ask } = await setUp(undefined, {
      'Vaultroom/Channels/solo/solo.md': '---\nid: solo\nmembers: [scout]\n---\n',
      'Vaultroom/Channels/quiet/quiet.md': '---\nid: quiet\nmode: mention\nmembers: [scout, analyst]\n---\n',
    });
    expect(authors(await ask('@ADA and @scout')).sort()).toEqual(['analyst', 'scout']);
    expect(await ask('Sum it #money')).toMatchObject([{ meta: { by: 'analyst', why: 'tag' } }]);
    expect((await ask('Hello', { channel: 'solo' }))[0].meta).not.toHaveProperty('why');
    expect(await ask('Sum it #money', { channel: 'quiet' })).toEqual([]);
    expect(await ask('@Ada hello', { channel: 'solo' })).toMatchObject([
      { kind: 'notice', text: expect.stringContaining('Ada cannot answer here') },
    ]);
    expect(model.decisions).toEqual([]);
  });

  test('mentions and tags are read as people type them', async () => {
    const { ask } = await setUp(undefined, {
      'Vaultroom/Agents/clerk.md': '---\nname: Clerk\ntags: [money/bills]\n---\n',
    });
    for (const [text, ...expected] of [
      ['@Ada/@Scout go', 'analyst', 'scout'],
      ['_@Ada_ and __@Scout__', 'analyst', 'scout'],
      ['[it](https://example.com/a),@Ada', 'analyst'],
      ['田中@ada.com, a_@ada.com, @ada_bot', 'assistant'],
      ['https://example.com/?u=@ada, example.com/@scout', 'assistant'],
      ['**#money**', 'analyst'],
      ['#Money/tax', 'analyst'],
      ['#money/bills/gas', 'clerk'],
      ['#moneybox', 'assistant'],
    ])
      expect(authors(await ask(text)).sort(), text).toEqual(expected);
  });

  test('the decision node picks, at and around 0.6, and any failure goes to the first agent', async () => {
    const { model, ask } = await setUp(undefined, {}, { VAULTROOM_ROUTER_MODEL: 'local/small' });
    const first = { by: 'assistant', why: 'first' };
    for (const [decision, expected] of [
      [
        { choice: 'scout', confidence: 0.61 },
        { by: 'scout', why: 'pick', confidence: 0.61 },
      ],
      [
        { choice: 'scout', confidence: 0.6 },
        { by: 'scout', why: 'pick' },
      ],
      [
        { choice: 'scout', confidence: 0.59 },
        { by: 'scout', why: 'unsure' },
      ],
      [{ choice: 'none', confidence: 0.61 }, undefined],
      [{ choice: 'none', confidence: 0.6 }, undefined],
      [{ choice: 'none', confidence: 0.59 }, first],
      ['<think>{a}</think>```json\n{"choice": "Analyst", "confidence": "0.9"}\n```', { by: 'analyst' }],
      [
        { choice: 'Ada', confidence: 0.9 },
        { by: 'analyst', why: 'pick' },
      ],
      [{ choice: 'nobody-known', confidence: 1 }, first],
      [{ choice: 'scout', confidence: 7 }, first],
      ['Scout, I think.', first],
      [{ status: 500, error: 'Down' }, first],
      [{ tools: [{ name: 'search_room' }] }, first],
    ]) {
      model.decide = () => decision;
      const asked = model.decisions.length;
      expect(
        (await ask('Where to?')).map(({ meta }) => meta),
        JSON.stringify(decision),
      ).toMatchObject(expected ? [expected] : []);
      expect(model.decisions).toHaveLength(asked + 1);
      if (expected) expect(model.requests.at(-1).prompt.includes('unsure')).toBe(expected.why === 'unsure');
    }
    const { body, system, prompt } = model.decisions[1];
    expect(body).toMatchObject({ model: 'small' });
    expect(body.tools ?? []).toEqual([]);
    expect(system).toContain('"analyst": Ada. Budgets and numbers');
    expect(prompt).toMatch(/from="Scout"[^]*The new message/);
  });

  test('model --router sets the small model alone', async () => {
    const { model, vault, ask } = await setUp();
    model.ids = ['test', 'other'];
    await vault.json(['model', 'local/tiny', '--router']);
    await ask('Hello');
    expect([model.decisions[0].body.model, model.requests[0].body.model]).toEqual(['tiny', 'test']);
    expect((await vault.json(['doctor'])).checks).toContainEqual(
      expect.objectContaining({ name: 'router model', status: 'warn' }),
    );
  });

  test('a shared tag narrows the choice', async () => {
    const { model, ask } = await setUp();
    model.decide = () => ({ choice: 'scout', confidence: 1 });
    expect(authors(await ask('Next year #plans'))).toEqual(['scout']);
    expect(model.decisions[0].system).not.toContain('"assistant"');
  });

  test('a decision that hangs is given up, and no later message overtakes it', async () => {
    const { model, ask } = await setUp();
    model.decide = () => ({ hang: true });
    const answers = await Promise.all([ask('One'), ask('@Assistant Two')]);
    expect(answers.map(authors)).toEqual([['assistant'], ['assistant']]);
    expect(model.requests.map(({ prompt }) => prompt.slice(-3))).toEqual(['One', 'Two']);
  });

  test('a message can be stopped while it is routed, and is routed again after a crash', async () => {
    const { model, vault, bridge, request } = await setUp();
    model.decide = () => ({ hang: true });
    const { message } = await request('post', { text: 'One' });
    await request('stop', { id: message.id });
    expect((await request('answers', { id: message.id })).messages).toMatchObject([{ kind: 'notice' }]);
    await request('post', { text: 'Two' });
    await bridge.kill();
    model.decide = () => ({ choice: 'scout', confidence: 1 });
    await vault.serve();
    await vi.waitFor(
      () => expect(authors(transcriptOf(vault).messages)).toEqual(['me', 'vaultroom', 'me', 'scout']),
      20_000,
    );
  });

  test('a message for a person is left to them, until Answer now', async () => {
    const { model, vault, ask, request } = await setUp();
    vault.write({ 'chat.jsonl': '{"at":"2026-01-01T10:00:00Z","from":"Sam Guest","text":"Hi"}' });
    await vault.json(['import', 'chat', `${vault.folder}/chat.jsonl`]);
    const { id, replies } = await vault.json(['say', '@Sam are you coming?']);
    expect([replies, model.decisions]).toEqual([[], []]);
    model.decide = () => ({ choice: 'none', confidence: 1 });
    expect(await ask('See you there')).toEqual([]);
    expect(authors((await request('answers', await request('retry', { id }))).messages)).toEqual(['assistant']);
  });

  test('agents work side by side', async () => {
    const both = Promise.withResolvers();
    const { model, ask } = await setUp(() => (model.requests.length === 2 && both.resolve('Done.'), both.promise));
    expect(await ask('@Ada @Scout go')).toHaveLength(2);
  });
});

describe('hand-offs', () => {
  const pingPong = (request) => (nameIn(request) === 'Ada' ? 'Over to @Scout' : 'Over to @Ada');

  test('say waits for the chain, whose messages are never taken for the person’s', async () => {
    const { model, vault } = await setUp((request) =>
      nameIn(request) === 'Ada' ? 'I am @Ada. @Scout, book it' : '> @Ada asked\n\nBooked.',
    );
    const { stdout } = await vault.run(['say', '@Ada plan it']);
    expect(stdout).toBe('I am @Ada. @Scout, book it\n\n> @Ada asked\n\nBooked.\n');
    expect(model.requests[0].system).toContain('- @Scout: Travel');
    expect(model.requests[1].prompt).toContain("Ada, another agent, hands you this. These are not the person's words");
    const [, ada, scout] = transcriptOf(vault).messages;
    expect(scout.meta).toMatchObject({ re: ada.id, depth: 1, why: 'handoff' });
  });

  test('an agent with nothing to add stays silent', async () => {
    const { ask } = await setUp((request) => (nameIn(request) === 'Ada' ? 'Thanks, @Scout' : 'NO_REPLY'));
    expect(authors(await ask('@Ada hi'))).toEqual(['analyst']);
  });

  test('a chain stops at depth 8, and an agent after 100 such turns a day', async () => {
    const { model, ask } = await setUp(pingPong);
    const chain = await ask('@Ada go');
    expect(chain.map(({ meta }) => meta.depth)).toEqual([undefined, 1, 2, 3, 4, 5, 6, 7, 8, undefined]);
    expect(chain.at(-1).text).toContain('chainDepth');
    for (let count = 1; count < 25; count++) await ask('@Ada go');
    expect(model.requests).toHaveLength(225);
    expect((await ask('@Ada go')).map(({ text }) => text)).toEqual([
      'Over to @Scout',
      expect.stringContaining('perDay'),
    ]);
    expect(authors(await ask('@Ada go'))).toEqual(['analyst']);
  });

  test('a longer name, of a person or of an agent outside the channel, hands nothing to its first word', async () => {
    const { ask } = await setUp(() => 'Ask @Ada Two, or @Ada Lee.', {
      'Vaultroom/Agents/two.md': '---\nname: Ada Two\n---\n',
      'Vaultroom/Channels/trip/trip.md': '---\nid: trip\nmembers: [scout, analyst, me, "human:Ada Lee"]\n---\n',
    });
    expect(authors(await ask('@Scout go', { channel: 'trip' }))).toEqual(['scout']);
  });

  test('a chain that branches says once that it has reached its depth', async () => {
    const { ask } = await setUp(pingPong);
    const chain = await ask('@Ada @Scout go');
    expect(chain.filter(({ meta }) => meta.depth === 8)).toHaveLength(2);
    expect(chain.filter(({ kind }) => kind === 'notice')).toHaveLength(1);
  });

  test('a chain that branches stops after 24 hand-offs', async () => {
    const { model, ask } = await setUp(() => '@Ada @Scout @Assistant');
    const notices = (await ask('@Ada go')).filter(({ kind }) => kind === 'notice');
    expect(model.requests).toHaveLength(25);
    expect(notices).toMatchObject([{ text: expect.stringContaining('HAND_OFFS_PER_MESSAGE') }]);
  });

  test('stopping the first message stops its chain', async () => {
    const { model, request } = await setUp((asked) =>
      nameIn(asked) === 'Ada' ? '@Scout go' : { text: '@Ada ', hang: true },
    );
    const { message } = await request('post', { text: '@Ada go' });
    await vi.waitFor(() => expect(model.requests).toHaveLength(2), 10_000);
    await sleep(100);
    await request('stop', { id: message.id });
    await request('answers', { id: message.id });
    expect(model.requests).toHaveLength(2);
  });

  test('past the budget only a person is answered, with one notice, also after a restart', async () => {
    const { model, vault, bridge, ask } = await setUp(pingPong, settings('dailyTokens: 360'));
    model.decide = () => ({ choice: 'analyst', confidence: 1 });
    // The decision and two turns make 360 tokens.
    const chain = await ask('Go');
    expect(authors(chain)).toEqual(['analyst', 'scout', 'vaultroom']);
    expect(chain[2].text).toContain('dailyTokens');
    await bridge.kill('SIGTERM');
    expect((await vault.json(['say', '@Ada again'])).replies).toHaveLength(1);
    expect(transcriptOf(vault).messages.filter(({ kind }) => kind === 'notice')).toHaveLength(1);
    expect(await vault.json(['cost'])).toMatchObject({
      reached: 'dailyTokens',
      rows: [
        { purpose: 'decision', calls: 1 },
        { by: 'analyst', calls: 2, input: 200, output: 40 },
        { by: 'scout', calls: 1 },
      ],
    });
    expect((await vault.json(['retry', chain[2].id])).replies).toMatchObject([{ from: 'analyst' }]);
  });

  test('dollars count against dailyBudget, which is 5 by default', async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 2_000_000 };
    const model = await startModel((request) => ({ text: pingPong(request), usage }));
    const vault = await makeVault(TEAM);
    await vault.json(['model', 'groq/openai/gpt-oss-120b', '--key', '--base-url', model.url], {
      input: 'a-test-key',
    });
    const { replies } = await vault.json(['say', '@Ada go']);
    const { today, dailyBudget, reached } = await vault.json(['cost']);
    expect([dailyBudget, reached, today.unpriced]).toEqual([5, 'dailyBudget', 0]);
    expect(today.cost - today.cost / replies.length).toBeLessThan(5);
    vault.write(settings('model: groq/openai/gpt-oss-120b\ndailyBudget: $17,50'));
    expect((await vault.run(['cost'])).stdout).toMatch(/analyst +\d +[\d,]+ +[\d,]+ +\$\d[^]*of \$17.5\.\n$/);
  });
});

test('the memory check declines from 0.5, and saves on a failure, a correction or the person’s word', async () => {
  const note = { title: 'Tea', body: 'Likes tea.' };
  const { model, vault, ask } = await setUp(
    ({ toolResults }) => toolResults[0] ?? { tools: [{ name: 'remember', args: note }] },
  );
  const outcome = async (decision, text = '@Ada I like tea') => {
    model.decide = () => decision;
    return (await ask(text))[0].text.split(/\W/)[0];
  };
  expect(await outcome({ choice: 'no', confidence: 0.5 })).toBe('Declined');
  expect(await outcome({ choice: 'no', confidence: 0.49 })).toBe('Saved');
  expect(await outcome({ choice: 'yes', confidence: 0.1 })).toBe('Saved');
  expect(await outcome({ status: 500, error: 'Down' })).toBe('Saved');
  expect(model.decisions[0].prompt).toMatch(/I like tea[^]*Likes tea\./);
  expect(await outcome({ choice: 'no', confidence: 1 }, '@Ada remember this: I like tea')).toBe('Saved');
  const { call } = await connectMcp(vault, '--agent', 'analyst');
  expect(await call('remember', note)).toMatchObject({ isError: true });
  expect(await call('remember', { ...note, supersedes: 'tea-2.md' })).toHaveProperty('path');
});
