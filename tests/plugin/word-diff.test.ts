import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spelt, wordEdits } from '../../plugin/ui/review/word-diff.ts';

const pairs = (before, after) =>
  wordEdits(before, after).map(({ from, to, insert }) => [before.slice(from, to), insert]);

test('edits are in order, split no character, and give the new text', async () => {
  const text = fc.array(fc.constantFrom('a', 'bc', ' ', '\n', '1,5', '同', '😀', '😁', 'é', '.'), { maxLength: 40 });
  const property = fc.property(text, text, (old, fresh) => {
    const [before, after] = [old.join(''), fresh.join('')];
    let [result, place] = ['', 0];
    for (const { from, to, insert } of wordEdits(before, after)) {
      expect(from).toBeGreaterThanOrEqual(place);
      expect(insert.isWellFormed() && before.slice(from, to).isWellFormed()).toBe(true);
      [result, place] = [result + before.slice(place, from) + insert, to];
    }
    expect(result + before.slice(place)).toBe(after);
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

test.each([
  ['It costs 1,240 euros.', 'It costs 1,290 euros.', [['1,240', '1,290']]],
  ['We go on Friday night.', 'We go by slow train.', [['on Friday night', 'by slow train']]],
  ['我们明天同步笔记', '我们今天同步笔记', [['明', '今']]],
  ['Встреча в пятницу', 'Встреча в субботу', [['пятницу', 'субботу']]],
  ['one\ntwo\n', 'one\nnew\ntwo\n', [['', 'new\n']]],
])('%j and %j differ by whole words', (before, after, expected) => {
  expect(pairs(before, after)).toEqual(expected);
});

test('one word in a huge line is one small edit, and a huge rewrite is one edit', () => {
  const words = 'lorem ipsum '.repeat(100_000);
  expect(pairs(`${words}old ${words}`, `${words}new ${words}`)).toEqual([['old', 'new']]);
  const lines = (mark) => Array.from({ length: 50_000 }, (_, at) => `${mark}${at}\n`).join('');
  expect(wordEdits(lines('a'), lines('b'))).toHaveLength(1);
});

test('what cannot be seen is spelt out', () => {
  expect(spelt('pay\u202e\u{e0041} 👩‍💻')).toBe('pay‹U+202E›‹U+E0041› 👩‍💻');
  expect(spelt('\n')).toBe('↵\n');
});
