import * as fc from 'fast-check';

// prettier-ignore
const PIECES = [
  '\n', '\n', '\n\n', '\r', '\r\n', ' ', '    ', '\t', '>', '> ', '- ', '1. ', 'word', '同步', '😀', '\u2028', '\uFEFF', '\0', '\\',
  '\u2060', '\u2060\u2060', '%', '%%', '<', '<%', '<%+ tp.x %>', '<\\%', '&lt;%', '&#60;%', '&#x3C;', '$', '$$', '$=', '=', '===',
  '`', '``', '```', '~~~', '```js\n', '\n\n```\n', '\n```\n', '```dataviewjs\n', '~~~ tasks\n', 'dataviewjs', '`$= dv.x`', '`= this.x`',
  '!', '[', ']', '(', ')', ':', '![x](https://example.com/a.png)', '![x][r]', '[r]: https://example.com', '![[a.png]]', '[[a]]',
  '<img src="https://example.com">', '<iframe>', '<!--', '<div>\n', '#', '#tag', '- [ ] ', '[x] ', '---',
  '[!person] Me · 14:02 %%{"by":"me","at":"2027-01-02T14:02:11+01:00"}%%', '> [!agent] A %%{"by":"a","at":"x"}%%',
  '^mjx3k9q2-7f3k', '\n\n^mjx3k9q2-7f3k\n',
];

/** Text that is dense with what Markdown, other plugins and our own format give a meaning to. */
export const trickyText = fc
  .array(
    fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...PIECES) },
      { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 6 }) },
    ),
    {
      maxLength: 24,
      size: 'max',
    },
  )
  .map((pieces) => pieces.join(''));
