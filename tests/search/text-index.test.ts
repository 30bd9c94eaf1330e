import { expect, test } from 'vitest';
import { TextIndex } from '../../bridge/search/text-index.ts';
import { heldMegabytes } from '../../scripts/bench/measure.ts';

function indexOf(entries) {
  const index = new TextIndex();
  const put = (key, fields) => index.put(key, { title: '', description: '', tags: [], body: '', ...fields });
  for (const [key, fields] of Object.entries(entries)) put(key, fields);
  return { index, put, keys: (query, limit = 10) => index.search(query, limit).map((hit) => hit.key) };
}

test('title, description, tags and body are searched, the title first', () => {
  const { keys } = indexOf({
    body: { body: 'heron' },
    tags: { tags: ['heron'] },
    title: { title: 'Heron' },
    description: { description: 'About herons' },
    other: { body: 'plover' },
  });
  expect(keys('heron')).toEqual(['title', 'tags', 'description', 'body']);
  expect(keys('heron', 1)).toEqual(['title']);
});

test('a key gives one hit: its best passage, or its description or title when it has no body', () => {
  const { index } = indexOf({
    long: { body: `A heron.\n\n${'Filler text. '.repeat(3000)}\n\n# End\n\nThe grey heron nests.` },
    described: { title: 'Heron', description: 'A bird', body: '\n' },
    titled: { title: 'Heron' },
  });
  const texts = Object.fromEntries(index.search('grey heron', 10).map(({ key, text }) => [key, text]));
  expect(texts).toEqual({ long: 'The grey heron nests.', described: 'A bird', titled: 'Heron' });
});

test('stop words alone match nothing', () => {
  const { keys } = indexOf({ a: { title: 'What it is', body: "I don't know. 我的书" } });
  for (const query of ["what is it? I don't", '猫的', '']) expect(keys(query)).toEqual([]);
});

test('put replaces, and remove forgets', () => {
  const { index, put, keys } = indexOf({ a: { body: 'heron' }, b: { body: 'heron' } });
  put('a', { body: 'plover' });
  index.remove('b');
  index.remove('never there');
  expect([keys('heron'), keys('plover')]).toEqual([[], ['a']]);
});

test('the query may be a whole message of 1 MB', () => {
  const { keys } = indexOf({ a: { body: 'heron' }, b: { body: 'plover' } });
  const words = Array.from({ length: 100_000 }, (_, n) => `w${n}x`).join(' ');
  expect(keys(`${words} ${'同步笔记'.repeat(15_000)} heron`)).toEqual(['a']);
});

test('memory stays flat under endless edits with ever new words and keys', () => {
  const { index, put, keys } = indexOf({ kept: { body: 'heron' } });
  const edit = (from, to) => {
    for (let n = from; n < to; n++) {
      index.remove(`key ${n - 1}`);
      put(`key ${n}`, { body: `one${n} two${n} three${n}` });
    }
  };
  edit(0, 5000);
  const before = heldMegabytes();
  edit(5000, 100_000);
  expect(heldMegabytes() - before).toBeLessThan(2);
  expect([keys('heron'), keys('two99999'), keys('two99998')]).toEqual([['kept'], ['key 99999'], []]);
});
