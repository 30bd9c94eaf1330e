import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { formatMessage } from '../../core/transcript.ts';
import { localDay } from '../../core/layout.ts';
import { nextId } from '../../core/message-id.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const BUDGET = 'Vaultroom/Channels/general/Budget.md';
const channel = (name, properties) => ({
  [`Vaultroom/Channels/${name}/${name}.md`]: `---\nid: ${name}\n${properties}\n---\n`,
});
const settings = (properties) => ({ 'Vaultroom/Vaultroom.md': `---\nformat: 1\n${properties}\n---\n` });
const FILES = {
  'Vaultroom/Agents/analyst.md': '---\nid: analyst\nname: Ada\nrole: Budgets and sums\n---\n',
  'Vaultroom/Agents/editor.md': '---\nid: editor\nname: Bob\nrole: Prose\n---\n',
  [BUDGET]: 'Rent: 900\n',
  'Trips/Lisbon.md': 'Hotel: 400\n',
};

async function openRoom(files = {}) {
  const model = await startModel(() => 'Checked.');
  const vault = await makeVault({ ...FILES, ...files }, model.env);
  let bridge, client;
  let [clock, probes] = [Date.now(), 0];
  const room = {
    model,
    vault,
    async start() {
      client = await connectSocket((bridge = await vault.serve()));
    },
    stop: () => bridge.kill('SIGTERM'),
    request: (...args) => client.request(...args),
    edit: (path, before, after) => room.request('typing', { path, changes: [{ before, after }] }),
    comment: (path, text, more) =>
      room.request('typing', { path, comments: [{ text, passage: 'Hotel: 400', at: (clock += 5000), ...more }] }),
    history: async (channel) => (await room.request('history', { channel, limit: 1000 })).messages,
    events: async (channel) =>
      (await room.history(channel)).filter(({ kind, text }) => kind === 'event' && !text.includes('Probe')),
    repliesTo: async ({ id }, channel) => (await room.request('answers', { channel, id })).messages,
    /** Resolves when all that was written before has been looked at: a last comment has been offered. */
    async settled() {
      const name = `Probe ${++probes}`;
      vault.write({ [`${name}.md`]: `%% @Bob ${name} %%` });
      await expect.poll(async () => JSON.stringify(await room.history()), { timeout: 20_000 }).toContain(name);
    },
  };
  await room.start();
  return room;
}

describe('an edit to an object', () => {
  test('reaches the agent picked at 0.5 or more, and otherwise writes nothing', async () => {
    const { model, ...room } = await openRoom();
    const refusals = [
      { choice: 'analyst', confidence: 0.49 },
      { choice: 'analyst', confidence: 0.4999 },
      { choice: '[nobody]', confidence: 1 },
      { choice: 'stranger', confidence: 1 },
      'I cannot say.',
    ];
    for (const decision of refusals) {
      model.decide = () => decision;
      await room.edit(BUDGET, 'Rent: 900', 'Rent: 9000');
    }
    expect(model.decisions).toHaveLength(refusals.length);
    expect(model.decisions[0].system).toContain('"analyst": Ada: Budgets and sums');
    expect(model.decisions[0].prompt).toContain('- Rent: 900\n+ Rent: 9000');
    expect(await room.history()).toEqual([]);

    for (const confidence of [0.5, 0.51]) {
      model.decide = () => ({ choice: 'analyst', confidence });
      await room.edit(BUDGET, 'Rent: 900', 'Rent: 9000 %% too much? %%');
      const event = (await room.events()).at(-1);
      expect(event.text).toContain('[[Vaultroom/Channels/general/Budget|Budget]]');
      expect(await room.repliesTo(event)).toMatchObject([{ meta: { by: 'analyst', why: 'event', confidence } }]);
    }
    expect(model.requests[0].prompt).toContain('+ Rent: 9000 %% too much? %%');
  });

  test('is described within bounds, and calls nobody whom its text mentions', async () => {
    const { model, ...room } = await openRoom();
    model.decide = () => ({ choice: 'analyst', confidence: 0.9 });
    const changes = Array.from({ length: 20 }, () => ({ before: '', after: `\`\`\`\n@Bob ${'x'.repeat(3900)}` }));
    await room.request('typing', { path: BUDGET, changes });
    const [event] = await room.events();
    expect(event.text.length).toBeLessThan(2200);
    expect(await room.repliesTo(event)).toMatchObject([{ meta: { by: 'analyst' } }]);
  });

  test('asks for no decision where no agent could be called', async () => {
    const { model, vault, ...room } = await openRoom({
      ...settings('exclude: [Vaultroom/Channels/general/Secret]'),
      'Vaultroom/Channels/general/Secret/Pay.md': '',
      ...channel('quiet', 'mode: mention'),
      ...channel('old', 'archived: true'),
    });
    const inChannels = ['general/Secret/Pay', 'general/general', 'general/Chat/2027-01-01 a', 'quiet/A', 'old/A'];
    const paths = ['Trips/Lisbon', '../Outside', ...inChannels.map((path) => `Vaultroom/Channels/${path}`)];
    for (const path of paths) await room.edit(`${path}.md`, 'a', 'b');
    await room.edit(BUDGET, 'Rent: 900', 'Rent:  900\n');
    await room.edit(BUDGET, 'Rent: 900', 'Rent: 900 %% @Ada check %%');
    vault.write(settings('dailyBudget: 0\nexclude: [Vaultroom/Channels/general/Secret]'));
    await room.edit(BUDGET, 'a', 'b');
    expect(model.decisions).toEqual([]);

    vault.write(settings(''));
    await room.edit(BUDGET, 'a', 'b');
    expect(model.decisions).toHaveLength(1);
  });
});

describe('a typed comment', () => {
  test('reaches each agent that it mentions, unsaved, in mode mention and past the budget', async () => {
    const { model, ...room } = await openRoom({
      ...settings('dailyBudget: 0'),
      ...channel('general', 'mode: mention'),
    });
    await room.comment('Trips/Lisbon.md', '@Ada and @bob, check this', { passage: 'ask @Assistant' });
    const events = await room.events();
    expect(events).toHaveLength(1);
    expect((await room.repliesTo(events[0])).map(({ meta }) => meta.by).sort()).toEqual(['analyst', 'editor']);
    expect(model.decisions).toEqual([]);
  });

  test('is not raised again by a second report, a save, an edit nearby, a move or a restart', async () => {
    const { vault, model, ...room } = await openRoom();
    const report = () => room.comment('Trips/Lisbon.md', '@Ada check this', { at: 1 });
    await report();
    await report();
    await room.repliesTo((await room.events())[0]);
    vault.write({ 'Trips/Lisbon.md': 'Hotel: 400 %% @Ada check this %%\n' });
    await room.stop();
    renameSync(join(vault.folder, 'Trips'), join(vault.folder, 'Travel'));
    await room.start();
    await room.request('typing', { path: 'Other.md' });
    await room.settled();
    vault.write({ 'Travel/Porto.md': '\uFEFF# New\r\n\r\nHotel: 450 %%@Ada check this%%\r\n' });
    rmSync(join(vault.folder, 'Travel/Lisbon.md'));
    await room.settled();
    expect(await room.events()).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });

  test('asks again when reworded, but touching up someone else’s does not', async () => {
    const room = await openRoom();
    await room.comment('Trips/Lisbon.md', '@Ada send the keys.', { was: '@Ada send the keys' });
    expect(await room.events()).toEqual([]);
    await room.comment('Trips/Lisbon.md', '@Ada check');
    await room.comment('Trips/Lisbon.md', '@Ada check the sum', { was: '@Ada check' });
    await room.comment('Trips/Lisbon.md', '@Ada send the keys. @Bob safe?', { was: '@Ada send the keys.' });
    const replies = await Promise.all((await room.events()).map((event) => room.repliesTo(event)));
    expect(replies.map((some) => some.map(({ meta }) => meta.by))).toEqual([['analyst'], ['analyst'], ['editor']]);
  });

  test('goes to the channel with most of its agents, then the closest, and says when there is none', async () => {
    const room = await openRoom({
      ...settings('exclude: [Private]'),
      'Private/Diary.md': '',
      ...channel('trips', 'members: [analyst]\nreads: [Trips]'),
      ...channel('aged', 'members: [analyst]\nreads: [Trips/Lisbon.md]\narchived: true'),
      ...channel('all', 'members: [analyst]'),
    });
    await room.comment('Trips/Lisbon.md', '@Ada one');
    await room.comment('Trips/Lisbon.md', '@Ada @Bob two');
    await room.comment('Home.md', '@Ada three');
    expect(await room.comment('Vaultroom/Channels/trips/Plan.md', '@Ada @Bob four')).toEqual({
      unheard: [expect.stringMatching(/^Bob did not get your comment/)],
    });
    for (const path of ['Private/Diary.md', 'Vaultroom/Agents/analyst.md', 'Vaultroom/Memory/analyst/a.md'])
      expect((await room.comment(path, '@Ada five')).unheard).toHaveLength(1);
    expect(await room.comment('Home.md', 'mail ada@analyst.example, `@Ada`')).toEqual({ unheard: [] });

    const words = async (name) => (await room.events(name)).map(({ text }) => text.split(' ').at(-1));
    const found = await Promise.all(['general', 'trips', 'aged', 'all'].map(words));
    expect(found).toEqual([['two', 'three'], ['one', 'four'], [], []]);
  });
});

describe('a comment that arrives on disk', () => {
  test('raises no turn, is offered once, and one request has it answered', async () => {
    const { vault, model, ...room } = await openRoom({ ...settings('exclude: [Private]'), 'Private/a.md': '' });
    const clipped = 'Ask @Assistant %% @Ada check this %%\n`%% @Ada code %%`\n%% no mention %%';
    vault.write({
      '@Bob/Clip.md': clipped,
      [BUDGET]: 'Rent: 9000\n',
      'Private/a.md': '%% @Ada secret %%',
      'Vaultroom/Memory/analyst/a.md': '%% @Ada memory %%',
      'Vaultroom/Channels/general/Chat/2026-01-01 other.md': '%% @Ada chat %%',
    });
    await room.settled();
    vault.write({ '@Bob/Clip.md': 'Another branch' });
    await room.settled();
    vault.write({ '@Bob/Clip.md': `Back again\n${clipped}` });
    await room.settled();
    const offers = await room.events();
    expect(offers).toMatchObject([
      { text: expect.stringContaining('> @Ada check this'), meta: { offer: ['analyst'] } },
    ]);
    expect([...model.requests, ...model.decisions]).toEqual([]);

    await room.request('retry', { id: offers[0].id });
    expect(await room.repliesTo(offers[0])).toMatchObject([{ text: 'Checked.', meta: { by: 'analyst' } }]);
  });

  test('is not offered half-typed, while an editor is at work on the note', async () => {
    const { vault, ...room } = await openRoom();
    await room.request('typing', { path: 'Trips/Lisbon.md' });
    vault.write({ 'Trips/Lisbon.md': '%% @Ada che %%\n%% @Bob synced %%' });
    await room.settled();
    expect(await room.events()).toEqual([]);

    await room.comment('Trips/Lisbon.md', '@Ada check');
    await room.request('typing', { path: 'Trips/Lisbon.md', changes: [] });
    vault.write({ 'Trips/Lisbon.md': '%% @Ada check %%\n%% @Bob synced %%' });
    await expect.poll(() => room.events(), { timeout: 20_000 }).toHaveLength(2);
    expect((await room.events()).map(({ meta }) => meta.offer)).toEqual([undefined, ['editor']]);
  });

  test('is history at a first start; after a later one git stays clean until the person acts', async () => {
    const { vault, ...room } = await openRoom({ 'Old.md': '%% @Ada old %%' });
    await room.settled();
    await room.stop();
    vault.write({ 'Old.md': 'Edited %% @Ada old %%', 'Pulled.md': '%% @Ada pulled %%' });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: vault.folder,
        encoding: 'utf8',
      });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'Notes'],
    ])
      git(...args);
    await room.start();
    await sleep(3000);
    expect(git('status', '--porcelain')).toBe('');

    await room.request('post', { text: 'Morning' });
    await room.settled();
    expect(await room.events()).toMatchObject([{ text: expect.stringContaining('@Ada pulled') }]);
  });

  test('with hundreds of others makes five offers and one list', async () => {
    const { vault, ...room } = await openRoom();
    vault.write(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`Note ${n}.md`, `%% @Ada check ${n} %%`])));
    await expect.poll(() => room.events(), { timeout: 20_000 }).toHaveLength(6);
    expect((await room.events())[5].text).toMatch(/^295 more comments .* and 275 other notes/);
  });

  test('is not offered when another device has raised it', async () => {
    const other = await openRoom();
    await other.comment('Trips/Lisbon.md', '@Ada check this');
    const [event] = await other.events();
    const { vault, ...room } = await openRoom();
    const message = formatMessage({ ...event, id: nextId(Date.now()) }, 'Me');
    vault.write({
      'Trips/Lisbon.md': 'Hotel: 400 %% @Ada check this %%',
      [`Vaultroom/Channels/general/Chat/${localDay(Date.now())} laptop-1.md`]: message,
    });
    await room.settled();
    expect(await room.events()).toHaveLength(1);
  });
});
