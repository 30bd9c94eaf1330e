import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { periodsIn } from '../../bridge/search/periods.ts';
import { localDay } from '../../core/layout.ts';
import { DAY, idOf, message, searchOver } from './support.ts';

const sorted = async (found) => (await found).sort();

describe('phrases', () => {
  const FILES = {
    'exact.md': 'We saw the State of\nthe Art, then left.',
    'apart.md': 'Art of the state: state, art, state.',
    'heading.md': '## State of the art\n\nNothing here.',
    'across.md': '# Of the art\n\nThe state',
  };

  test.each(['"state of the art"', '“state of the art”', '„state of the art“', '«state of the art»'])(
    '%s needs its words in order, in one field',
    async (query) => expect(await sorted(searchOver(FILES).paths(query))).toEqual(['exact.md', 'heading.md']),
  );

  test('other words rank what the phrase lets through, however far down that is', async () => {
    const loud = Array.from({ length: 300 }, (_, n) => [`${n}.md`, 'heron heron nest grey grey']);
    const { paths } = searchOver({
      ...Object.fromEntries(loud),
      'a.md': 'A grey heron.',
      'b.md': 'A grey heron nest.',
    });
    expect(await paths('"grey heron" nest')).toEqual(['b.md', 'a.md']);
    expect((await paths('"a" nest')).sort()).toEqual(['a.md', 'b.md']);
    expect(await paths('"grey plover" nest')).toEqual([]);
  });

  test.each([
    ['"同步笔记"', '我们明天同步笔记库', '笔记同步'],
    ['"ノートを同期"', '新しいノートを同期します', '同期したノートを開く'],
    ['"на пятницу"', 'Встреча на пятницу', 'Пятницу на неделе'],
    ['"example.com/heron"', '[bird](https://example.com/heron)', 'heron at example.com'],
  ])('%s finds %s', async (query, text, other) => {
    expect(await searchOver({ '1.md': text, '2.md': other }).paths(query)).toEqual(['1.md']);
  });

  test('quotes rule nothing out in a question that they would leave unanswered, in plain text, or when left open', async () => {
    const { paths } = searchOver(FILES);
    expect(await paths('What is "state of the art"?')).toHaveLength(2);
    expect(await paths('What is "state of all art"?')).toHaveLength(4);
    expect(await paths('"state of the art" after:lunch', { plain: true })).toHaveLength(4);
    expect(await paths('"state of the art')).toHaveLength(4);
  });

  test('without quotes, words in order beat the same words apart', async () => {
    const { paths } = searchOver({
      'a.md': 'note note that you open a new',
      'b.md': 'Then open a new note and write on.',
    });
    expect(await paths('open a new note')).toEqual(['b.md', 'a.md']);
  });
});

describe('filters', () => {
  const NOTES = {
    'Work/a.md': '---\ntags: [Project/Alpha]\n---\nIntro.\n\n# Later\n\nheron',
    'Workshop/b.md': 'heron\n\n# End\n\n#project #café',
    'My Trips/c.md': 'heron `#project` #projects',
  };

  test.each([
    ['path:work heron', ['Work/a.md', 'Workshop/b.md']],
    ['heron PATH:Work/', ['Work/a.md']],
    ['heron path:"my trips"', ['My Trips/c.md']],
    ['heron -path:work', ['My Trips/c.md']],
    ['heron tag:project', ['Work/a.md', 'Workshop/b.md']],
    ['heron tag:#project/alpha', ['Work/a.md']],
    ['heron tag:alpha', []],
    ['tag:project tag:cafe\u0301', ['Workshop/b.md']],
    ['-tag:project', ['My Trips/c.md']],
    ['heron from:me', []],
  ])('%s', async (query, expected) => expect(await sorted(searchOver(NOTES).paths(query))).toEqual(expected));

  test('a tag that is taken out of a note no longer finds it', async () => {
    const { paths, write } = searchOver(NOTES);
    expect(await paths('tag:café')).toHaveLength(1);
    write('Workshop/b.md', 'heron');
    expect(await paths('tag:café')).toEqual([]);
  });

  const CHAT = {
    [DAY]: [
      message(1, 'heron one', { by: 'Ada Lovelace', at: '2026-04-30T12:00:00Z' }),
      message(2, 'heron #urgent', { by: 'analyst', kind: 'agent', at: '2026-05-08T12:00:00Z' }),
      message(3, 'heron three', { at: '2026-05-09T12:00:00Z', tags: ['urgent'] }),
    ].join(''),
  };
  const scope = { maySearch: () => true, namesOf: (author) => (author === 'analyst' ? ['Grace'] : []) };

  test.each([
    ['from:ada', [1]],
    ['from:"Ada Lovelace"', [1]],
    ['from:@Grace', [2]],
    ['from:analyst from:me', [2, 3]],
    ['-from:me', [1, 2]],
    ['tag:urgent', [2, 3]],
    ['on:2026-05-08', [2]],
    ['on:2026-05', [2, 3]],
    ['after:2026-05-08', [2, 3]],
    ['before:2026-05-08', [1]],
    ['after:2026-05-01 before:2026/5/9', [2]],
    ['after:2026-05-08T13:00Z', [3]],
  ])('%s picks messages, and alone lists them latest first', async (filter, numbers) => {
    const { find } = searchOver(CHAT);
    const ids = async (query) => (await find(query, { scope })).map(({ id }) => id);
    expect(await sorted(ids(`heron ${filter}`))).toEqual(numbers.map(idOf));
    expect(await ids(filter)).toEqual(numbers.map(idOf).reverse());
  });

  test("a note's dates are its last change and the day in its name", async () => {
    const { folder, paths } = searchOver({ 'old.md': 'heron', 'new.md': 'heron', '2020-03-04.md': 'heron' });
    utimesSync(join(folder, 'old.md'), new Date('2021-06-15'), new Date('2021-06-15'));
    expect(await paths('heron on:2021')).toEqual(['old.md']);
    expect(await paths('heron on:2020-03-04')).toEqual(['2020-03-04.md']);
    expect(await paths('after:7d')).toEqual(['new.md', '2020-03-04.md']);
  });

  test.each(['after:01/02/2026', 'on:2026-02-30', 'before:2026-13', 'after:monday'])(
    '%s is refused by name',
    (filter) => expect(searchOver({}).find(`heron ${filter}`)).rejects.toThrow(`${filter} is not a date filter`),
  );

  test.each([
    ['path:Work/ heron', { 'Work/a.md': 'heron', 'Homework/a.md': 'heron' }],
    ['path:zurich heron', { 'Zürich.md': 'heron', 'b.md': 'heron' }],
    ['why does on:click fail?', { 'a.md': 'Use on:click here.' }],
    [
      'From:ada@example.com invoice',
      { 'a.md': 'From:ada@example.com sent an invoice', 'b.md': 'An invoice from ada@example.com' },
    ],
    ['(see on:2020-03-04).', { 'a.md': '---\ncreated: 2020-03-04T10:00\n---\nsee', 'b.md': 'see' }],
    ['tag:beta', { 'a.md': '---\ntags:\n  - alpha\n\n# more\n  - beta\n---\n', 'b.md': 'beta' }],
    ['كتاب', { 'a.md': 'قرأت الكتاب', 'b.md': 'قرأت' }],
  ])('%s finds the one note that is meant', async (query, files) => {
    expect(await searchOver(files).paths(query)).toEqual([Object.keys(files)[0]]);
  });

  test('a CSV file in a code page is named, and not misread', async () => {
    const { search } = searchOver({ 'towns.csv': Buffer.from('town\nZürich', 'latin1') });
    expect((await search.status()).problems).toEqual([
      { path: 'towns.csv', message: expect.stringContaining('UTF-8') },
    ]);
  });

  test('filters come before the cut', async () => {
    const loud = Array.from({ length: 400 }, (_, n) => [`${n}.md`, 'heron heron']);
    const { paths } = searchOver({ ...Object.fromEntries(loud), 'Far/a.md': 'One heron, far away. #rare' });
    for (const filter of ['path:far', 'tag:rare'])
      expect(await paths(`heron ${filter}`, { limit: 1 })).toEqual(['Far/a.md']);
  });
});

describe('a word that finds nothing', () => {
  test.each([
    ['zettelk', 'Zettelkasten'],
    ['configurat', 'configuration'],
    ['recieve', 'received'],
    ['educaton', 'education'],
    ['kubernetse', 'Kubernetes'],
    ['zetelkastin', 'Zettelkasten'],
    ['пятнца', 'пятницу'],
    ['Besprechng', 'Besprechung'],
    ['καλημ', 'Καλημέρα'],
    ['roadtrip', 'road trip'],
  ])('%s finds %s', async (query, text) => {
    expect(await searchOver({ '1.md': text, '2.md': 'Unrelated words' }).paths(query)).toEqual(['1.md']);
  });

  test('a mended word counts for word order', async () => {
    const { paths } = searchOver({
      'a.md': 'Repetition, then spaced.',
      'b.md': 'We use spaced repetition here daily.',
    });
    expect(await paths('spaced repetitoin')).toEqual(['b.md', 'a.md']);
  });

  test('there is no guess for a word that is found, a short one, a number or a phrase', async () => {
    const { paths } = searchOver({ '1.md': 'heron', '2.md': 'herod heronry cat 20261 inv1042' });
    expect(await paths('heron')).toEqual(['1.md']);
    for (const query of ['cot', 'he', '2026', 'inv104', 'inv1043', '"herox"']) expect(await paths(query)).toEqual([]);
  });

  test('denied text neither prevents a guess nor crowds one out', async () => {
    const crowd = [...'abcdefghijklmnop'].map((letter) => `zettel${letter}x`).join(' ');
    const { find } = searchOver({ 'a.md': 'Zettelkasten', 'Secret/1.md': `zettel ${crowd}`, 'Secret/2.md': crowd });
    const expected = await searchOver({ 'a.md': 'Zettelkasten' }).find('zettel');
    expect(expected).toHaveLength(1);
    expect(await find('zettel', { scope: { maySearch: (path) => !path.startsWith('Secret/') } })).toEqual(expected);
  });

  test('the message being answered does not make its own typo a word', async () => {
    const { paths } = searchOver({ 'a.md': 'Zettelkasten', [DAY]: message(1, 'zetelkasten') });
    expect(await paths('zetelkasten', { except: idOf(1) })).toEqual(['a.md']);
  });
});

test.each([
  ['on 8 May, 2026', '2026-05-08', '2026-05-09'],
  ['by Sept. 3rd 2025', '2025-09-03', '2025-09-04'],
  ['in December', '2027-12-01', '2028-01-01'],
  ['2026年5月8日', '2026-05-08', '2026-05-09'],
  ['in 2024', '2024-01-01', '2025-01-01'],
  ['yesterday', '2027-01-05', '2027-01-06'],
  ['last week', '2026-12-28', '2027-01-04'],
  ['last month', '2026-12-01', '2027-01-01'],
  ['we may march on 30 February 2026', undefined, undefined],
])('the date in "%s"', (text, from, to) => {
  const [period] = periodsIn(text, new Date(2027, 0, 6, 15).getTime());
  expect([period && localDay(period.from), period && localDay(period.to)]).toEqual([from, to]);
});

test('any text is a query, or gets the error about dates; and denied files change no answer', async () => {
  const open = {
    'a.md': '# Heron\n\nA grey #bird. 同步',
    [DAY]: message(1, 'heron?') + message(2, 'Grey.', { by: 'Ada' }),
  };
  const secret = {
    'Secret/heron.md': 'grey hero #bird %% her %%',
    'Chat/Secret.md': message(3, 'gray', { by: 'Grey' }),
  };
  const [alone, beside] = [searchOver(open), searchOver({ ...open, ...secret })];
  const scope = { maySearch: (path) => !path.includes('Secret') };
  const pieces =
    `path: tag: from: on: after: - " “ ? # / heron hero her grey gray bird Ada 2027 -01 May 同步 the`.split(' ');
  const piece = fc.oneof(fc.constantFrom(...pieces), fc.constant(' '), fc.string({ unit: 'binary', maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (parts) => {
      const answer = (room) => room.find(parts.join(''), { scope }).catch((error) => error.message);
      const found = await answer(alone);
      if (typeof found === 'string') expect(found).toContain('is not a date filter');
      else for (const { score } of found) expect(score).toBeGreaterThan(0);
      expect(await answer(beside)).toEqual(found);
    }),
    { numRuns: 1000 },
  );
});
