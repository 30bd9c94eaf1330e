import { expect, test } from 'vitest';
import { commentMarks, findComments, passageAt } from '../../core/comments.ts';

const texts = (note) => findComments(note).map(({ text }) => text);

test.each([
  ['inline, with and without spaces', 'a %% one %% b %%two%%', ['one', 'two']],
  ['over lines, with CRLF', '%%\r\none\r\n\r\ntwo\r\n%%', ['one\r\n\r\ntwo']],
  ['not in a code span', '`%% no %%` %% yes `x` %%', ['yes `x`']],
  ['not in a fence', '```mermaid\n%% no\n```\n%% yes %%\n~~~\n%% no %%', ['yes']],
  ['not in a fence with CRLF', '```\r\n%% no\r\n```\r\n%% yes %%', ['yes']],
  ['with lone CRs', '---\ra: 1%%\r---\r```\r%% no\r```\r%% yes %%\r```', ['yes']],
  ['not in properties', '\uFEFF---\ntitle: 100%%\n---\n%% yes %%', ['yes']],
  ['after empty properties', '---\n---\n%% yes %%\n\n---\n', ['yes']],
  ['not when escaped or unclosed', '\\%% a %% yes %% 50% %% open', ['yes']],
  ['despite a NUL', '\0 %% yes %%', ['yes']],
])('finds comments %s', (_name, note, expected) => {
  expect(texts(note)).toEqual(expected);
});

test('gives offsets that hold both marks, and an odd count of marks for an open comment', () => {
  const note = '😀 `x` %% a %% then %% b';
  expect(findComments(note).map(({ start, end }) => note.slice(start, end))).toEqual(['%% a %%']);
  expect(commentMarks(note)).toHaveLength(3);
});

test.each([
  ['Above\nRent is 900 %% c %% a month\nBelow', 'Rent is 900 a month'],
  ['Far\nAbove\n\n%% c %%\nBelow', 'Above'],
  ['%% c %%\n\nBelow', 'Below'],
  ['%% c %%', ''],
])('the passage of the comment in %j is %j', (note, passage) => {
  expect(passageAt(note, findComments(note)[0])).toBe(passage);
});
