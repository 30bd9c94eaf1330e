import { expect, test } from 'vitest';
import { readableNote } from '../../plugin/page/note-text.ts';

test.each([
  ['---\na: 1\n---\nBody', 'Body'],
  ['\uFEFF---\r\na: 1\r\n---\r\nBody', 'Body'],
  ['---\n---\nBody\n\n---\n', 'Body\n\n---'],
  ['---js\nrun()\n---\nBody', '---js\nrun()\n---\nBody'],
  ['One %%hidden\nlines%%two `%%kept%%` ^id\n```\n%%a%% ^b\n```', 'One two `%%kept%%`\n```\n%%a%% ^b\n```'],
])('shows %j as %j', (note, shown) => {
  expect(readableNote(note).after.trim()).toBe(shown);
});

const NOTE = `Intro
\`\`\`sh
# Costs
\`\`\`
# Porto
## Costs
# Lisbon: a trip
## Costs

First line
second line ^para

- one
- two ^item

> [!person] Me
> Quoted

^quote
`;

test.each([
  ['costs', '## Costs\n# Lisbon'],
  ['Lisbon a trip', '# Lisbon: a trip'],
  ['Lisbon a trip#Costs', '## Costs\n\nFirst'],
  ['^para', 'First line'],
  ['^item', '- two\n'],
  ['^quote', '> [!person]'],
  ['No such heading', 'Intro'],
  ['^none', 'Intro'],
])('finds %s', (anchor, start) => {
  expect(readableNote(NOTE, anchor).after.slice(0, start.length)).toBe(start);
});
