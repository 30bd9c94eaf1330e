import { expect, test } from 'vitest';
import { formatNote, parseNote, setProperty } from '../../bridge/vault/frontmatter.ts';

test('scalars stay as typed', () => {
  const { properties, body } = parseNote(
    '\uFEFF---\r\nid: 007\r\nat: 12:30\r\nbig: 1234567890123456789\r\nnone: null\r\nempty:\r\n---\r\nText',
  );
  expect(properties).toEqual({ id: '007', at: '12:30', big: '1234567890123456789', none: null, empty: null });
  expect(body).toBe('Text');
});

test('no-break spaces from a web page do not hide a property', () => {
  const text = '---\nname: a b\nexclude:\n  - x\n---\n'.replaceAll(' ', '\u00a0');
  expect(parseNote(text).properties).toEqual({ name: 'a\u00a0b', exclude: ['x'] });
});

test.each(['js', 'javascript', ' js'])('a note that starts with ---%s is text, and nothing runs', (language) => {
  const text = `---${language}\n{ a: (globalThis.ran = true) }\n---\nText`;
  expect(parseNote(text)).toEqual({ properties: {}, body: text });
  expect(parseNote(formatNote({ a: 'b' }, text)).properties).toEqual({ a: 'b' });
  expect(globalThis.ran).toBeUndefined();
});

test('invalid YAML is a fault with its line, every time', () => {
  const text = '---\na: 1\nb: x: y\n---\n';
  for (let round = 0; round < 2; round++) expect(parseNote(text).fault).toMatch(/^line 3 /);
  expect(() => setProperty(text, 'a', '2')).toThrow('line 3');
});

test.each([
  [
    '---\nid: 007 # kept\nmodel: a/b # why\nbig: 1234567890123456789\n---\nx',
    '---\nid: 007 # kept\nmodel: c/d # why\nbig: 1234567890123456789\n---\nx',
  ],
  ['---\nmodel:\nz: 1\n---\n', '---\nmodel: c/d\nz: 1\n---\n'],
  ['---\nmodel: # none yet\nz: 1\n---\n', '---\nmodel: c/d # none yet\nz: 1\n---\n'],
  ['---\nModel:\n  - a\n  - b\nz: 1\n---\n', '---\nModel: c/d\nz: 1\n---\n'],
  ['\uFEFF---\r\nz: 1\r\n---\r\nx', '\uFEFF---\r\nz: 1\r\nmodel: c/d\r\n---\r\nx'],
  ['\n---\nz: 1\n---\n', '\n---\nz: 1\nmodel: c/d\n---\n'],
  ['x', '---\nmodel: c/d\n---\nx'],
])('setting a property in %j leaves every other byte', (before, after) =>
  expect(setProperty(before, 'model', 'c/d')).toBe(after),
);
