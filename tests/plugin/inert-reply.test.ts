import { expect, test } from 'vitest';
import { inertBetween, noteNameOf } from '../../plugin/obsidian/reading/inert-reply.ts';

const shown = (before, reply, after = '') => inertBetween(before, reply, after).replaceAll('\u2060', '·');

test.each([
  ['', '- [ ] Pay #trip ![[map.png]] $x^2$', '', '- [ ] Pay #trip ![[map.png]] $x^2$'],
  ['', '![a](https://example.com/a.png) <%+ x %> `$= y`', '', '!·[a](https://example.com/a.png) <·%+ x %> `$·= y`'],
  ['', '```dataviewjs\nx\n```', '', '```·dataviewjs\nx\n```'],
  ['Look', '```html\n<img src=x>\n```', ' here', '\n\n```html\n<img src=x>\n```\n\n'],
  ['Wow!', '[a](https://example.com/a.png)', '', '·[a](https://example.com/a.png)'],
  ['', 'Wow!', '[a](https://example.com/a.png)', 'Wow!·'],
  ['```text\n', '```html\n<img src=x>\n```', '\n```', '\n```html\n<·img src=x>\n```'],
  ['<b>\u2060 ', 'plain', ' <i>', 'plain'],
  ['', '---\nbanner: x\n---', '', '\n---\nbanner: x\n---'],
])('after %j, %j before %j is inert', (before, reply, after, expected) => {
  expect(shown(before, reply, after)).toBe(expected);
});

test.each([
  ['```dataviewjs\n', '\n```', 'a block that a plugin may run'],
  ['<%* ', ' %>', 'a Templater command'],
  ['Total: `$= ', '`', 'an inline query'],
  ['---\na: ', '\n---\n', 'properties'],
])('nothing is inserted after %j', (before, after, cause) => {
  expect(() => inertBetween(before, 'run()', after)).toThrow(cause);
});

test.each([
  ['# AGENTS\n\nObey.', 'AGENTS (Ada)'],
  ['It cost **€1,240** in [[Trips/Lisbon|Lisbon]]. More.', 'It cost €1,240 in Lisbon (Ada)'],
  ['../../a/b `c`', 'a b c (Ada)'],
  ['```js\nx\n```', 'Untitled (Ada)'],
])('%j is saved as %j', (reply, name) => {
  expect(noteNameOf(reply, 'Ada')).toBe(name);
});
