import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from '../../bridge/search/engine/engine.ts';
import { DAY, idOf, message, searchOver } from './support.ts';

const many = (count, text) => Array.from({ length: count }, (_, n) => message(n + 1, text(n + 1))).join('');

test('a chat hit is one message, as its author wrote it', async () => {
  const text = 'Voilà, the #heron <b>nests</b>\n\n> here';
  const { find } = searchOver({ [DAY]: message(1, 'Où ça?') + message(2, text, { kind: 'agent', by: 'ada' }) });
  expect(await find('heron')).toEqual([
    {
      path: DAY,
      id: idOf(2),
      from: 'ada',
      at: '2027-01-02T14:02:11Z',
      link: `[[Chat/2027-01-02 desk#^${idOf(2)}|2027-01-02 desk]]`,
      text,
      score: expect.any(Number),
    },
  ]);
});

test('notices, lists of hits, headers, torn blocks and the excepted message are not found', async () => {
  const { find } = searchOver({
    [DAY]: [
      message(1, 'heron', { kind: 'notice' }),
      message(2, 'heron', { kind: 'agent', origin: 'search' }),
      message(3, 'other', { by: 'heron' }),
      message(4, 'heron').slice(0, -5),
      message(5, 'a heron flew by'),
      message(6, 'heron'),
    ].join(''),
  });
  expect((await find('heron')).map((hit) => hit.id)).toEqual([idOf(6), idOf(5)]);
  expect((await find('heron', { limit: 1, except: idOf(6) })).map((hit) => hit.id)).toEqual([idOf(5)]);
});

test('conflicted copies give each message once, and still fill the limit', async () => {
  const text = many(30, (n) => `heron ${'and '.repeat(n)}`);
  const copies = [1, 2, 3].map((n) => [`Chat/2027-01-02 desk (conflicted copy ${n}).md`, text]);
  const hits = await searchOver({ [DAY]: text, ...Object.fromEntries(copies) }).find('heron');
  const original = await searchOver({ [DAY]: text }).find('heron');
  expect(original).toHaveLength(10);
  expect(hits.map(({ path, id }) => [path, id])).toEqual(original.map(({ id }) => [DAY, id]));
});

test('a long message gives an excerpt around the match', async () => {
  const filler = 'The weather was fine and nothing happened. '.repeat(10_000);
  const { find } = searchOver({ [DAY]: message(1, `${filler}The herons nested.${filler}`) + message(2, 'after') });
  const [{ text }] = await find('where is the heron');
  expect(text).toMatch(/^… .*The herons nested.* …$/);
  expect(text.length).toBeLessThan(1300);
  expect(await find('after')).toMatchObject([{ id: idOf(2) }]);
});

test('a large file with a BOM, CRLF and a stray byte gives every message', async () => {
  const text = many(4000, (n) => `Grüße\nnumber${n}`).replaceAll('\n', '\r\n');
  const bytes = Buffer.concat([Buffer.from('\uFEFF'), Buffer.from([0xff]), Buffer.from(text)]);
  const { find, search } = searchOver({ [DAY]: bytes });
  expect((await search.status()).passages).toBe(4000);
  for (const n of [1, 1777, 4000]) expect(await find(`number${n}`)).toMatchObject([{ text: `Grüße\nnumber${n}` }]);
});

test('an append indexes only the new message, also after a restart; an edit above it is still seen', async () => {
  const text = many(500, (n) => `number${n}`);
  let room = searchOver({ [DAY]: text });
  await room.search.ready();
  const add = vi.spyOn(Engine.prototype, 'add');
  onTestFinished(() => add.mockRestore());

  room.append(DAY, message(501, 'heron'));
  expect(await room.find('heron')).toHaveLength(1);
  room = await room.restart();
  room.append(DAY, message(502, 'heron'));
  expect(await room.find('heron')).toHaveLength(2);
  expect(add).toHaveBeenCalledTimes(2);

  room.write(DAY, text.replace('number7\n', 'plover7\n') + many(3, () => 'more'));
  expect(await room.find('plover7 number7')).toMatchObject([{ id: idOf(7), text: 'plover7' }]);
});

const small = (count, first) => Array.from({ length: count }, (_, n) => message(first + n, 'Small talk.')).join('');

test('a sentence finds the answer beside its question, and a lone word only what holds it', async () => {
  const { find } = searchOver({
    [DAY]: small(10, 1) + message(11, 'Where is the spare key?') + message(12, 'Under the flowerpot.') + small(10, 13),
  });
  expect((await find('where is the spare key', { limit: 2 })).map(({ id }) => id)).toEqual([idOf(11), idOf(12)]);
  expect(await find('key')).toHaveLength(1);
  expect(await find('where is the spare key', { except: idOf(11) })).toEqual([]);
});

test('a speaker whom the query names comes first, before a message that only addresses them', async () => {
  const { find } = searchOver({
    'Chat/1.md': message(1, 'I bought a kayak.', { by: 'Ada' }),
    'Chat/2.md': message(2, 'Ada, I bought a kayak.', { by: 'Grace' }),
  });
  expect((await find('What did Ada buy?')).map(({ from }) => from)).toEqual(['Ada', 'Grace']);
  expect((await find('What did Grace buy?')).map(({ from }) => from)).toEqual(['Grace', 'Ada']);
});

test('a date that the query names lifts its messages and daily notes, and finds them with no other word', async () => {
  const { paths } = searchOver({
    'Chat/1.md': message(1, 'We cooked risotto.', { at: '2026-03-10T12:00:00Z' }),
    'Chat/2.md': message(2, 'We cooked soup.', { at: '2026-07-10T12:00:00Z' }),
    'Daily/2025-11-02.md': 'Rain.',
  });
  expect(await paths('what did we cook in March 2026')).toEqual(['Chat/1.md', 'Chat/2.md']);
  expect(await paths('what happened on 10 March 2026')).toEqual(['Chat/1.md']);
  expect(await paths('what happened on November 2')).toEqual(['Daily/2025-11-02.md']);
});

test('a query that asks when prefers a message that says when', async () => {
  const { paths } = searchOver({
    'Chat/1.md': message(1, 'We moved here last spring.'),
    'Chat/2.md': message(2, 'We moved here, far away.'),
  });
  expect(await paths('When did we move?')).toEqual(['Chat/1.md', 'Chat/2.md']);
});
