import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addComment, addReply } from '../../bridge/objects/doc/add-comment.ts';
import { threadsIn } from '../../bridge/objects/doc/comment-threads.ts';
import { applyEdits } from '../../bridge/objects/doc/edits.ts';
import { gainedContent } from '../../bridge/objects/active-content.ts';
import { mentionsIn } from '../../bridge/room/mentions.ts';
import { findComments, parseSigned } from '../../core/comments.ts';

const remark = { author: 'Ada', at: '2027-01-04 14:02', text: 'Sure?' };

test.each([
  ['Rent is 900§ a month', 'is 90'],
  ['See [[My trip|the trip]],§ then go', 'My'],
  ['See [a b](c.md)§ or `x y`', 'a b'],
  ['Run `npm test`§ now', 'npm'],
  ['A line§ ^block\nNext', 'line ^block'],
  ['| a | b |\n| - | - |\n|tea§|2|', 'tea'],
  ['# Big title\r\n§\r\nText', 'Big'],
  ['Text\n# Title\n§', 'Title'],
  ['```js\nlet x\n```\n§\nText', 'let x'],
  ['$$\nx + y\n$$\n§\nText', 'x + y'],
  ['---\ndue: Friday\n---\n§\nText', 'Friday'],
  ['Rent %% mine %%§ is due', 'Rent'],
])('a comment goes to the § of %j for the quote %j', (marked, quote) => {
  const note = marked.replace(/\n§$|(?<=\n)§\r?\n|§/, '');
  const { text, id } = addComment(note, quote, remark);
  expect(text.replace(/ ?%% Ada.*?%%/, '§')).toBe(marked);
  expect(threadsIn(text).find((thread) => thread.id === id).comments[0].signed).toEqual({
    ...remark,
    act: 'on',
    quote,
  });
});

test.each([
  ['a %% open\n\nRent', 'Rent', /not closed/],
  ['```\nRent', 'Rent', /not closed/],
  ['a %% Rent? %%', 'Rent', /give the id c\w{5}/],
  ['a\n\n---\n\nb', '---', /line with words/],
])('refuses to comment in %j at %j', (note, quote, error) =>
  expect(() => addComment(note, quote, remark)).toThrow(error),
);

test("replying and resolving keep a person's words, and a later comment opens the thread again", () => {
  const note = 'Rent %% too high? %% is due';
  const [{ id }] = threadsIn(note);
  const resolved = addReply(addReply(note, id, remark, false), 'too high', { ...remark, text: '' }, true);
  expect(resolved).toBe(
    'Rent %% too high? %% %% Ada (agent, 2027-01-04 14:02) replies: Sure? %% %% Ada (agent, 2027-01-04 14:02) resolves %% is due',
  );
  expect(threadsIn(resolved)).toMatchObject([{ id, isResolved: true }]);
  expect(threadsIn(resolved.replace(' is due', ' %% no %%'))).toMatchObject([{ id, isResolved: false }]);
});

test('the words that a comment quotes can still be edited', () => {
  const { text } = addComment('Rent is 900.', 'is 900', remark);
  expect(applyEdits(text, [{ find: '900', replace: '950' }])).toBe(text.replace('900', '950'));
});

test("an agent's text cannot close its comment, act or mention", async () => {
  const pieces = [
    '%%',
    '%',
    '\\',
    '`',
    '```',
    '\n',
    '\r',
    ' ',
    '@Bo',
    '＠Bo',
    '<% x %>',
    '$=',
    '![](http://x)',
    '”',
    '\u2060',
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 });
  await fc.assert(
    fc.property(text, text, (author, said) => {
      const note = 'Rent ` is due\n\n%% mine %%';
      const after = addComment(note, 'Rent', { ...remark, author: `A${author}`, text: said }).text;
      const [own, ...others] = findComments(after);
      expect(after.slice(0, own.start - 1) + after.slice(own.end)).toBe(note);
      expect(others.map((comment) => comment.text)).toEqual(['mine']);
      expect(parseSigned(own.text).quote).toBe('Rent');
      expect(mentionsIn(own.text, [{ id: 'bo', name: 'Bo' }])).toEqual([]);
      expect(gainedContent(note, after)).toBeFalsy();
    }),
    { seed: 5, numRuns: 500 },
  );
});
