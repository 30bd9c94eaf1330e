import { expect, test } from 'vitest';
import { extract } from './support.ts';

const node = (id, x, y, more, size = 10) => ({ id, x, y, width: size, height: size, ...more });

test('a canvas reads from the top left, a group at a time, and then its edges', async () => {
  const nodes = [
    node('link', 500, 50, { type: 'link', url: 'https://example.com' }),
    node('outer', 0, 0, { type: 'group', label: 'Trip' }, 200),
    node('inner', 20, 20, { type: 'group', label: 'Costs' }, 50),
    node('file', 30, 30, { type: 'file', file: 'Budget.md', subpath: '#Food' }),
    node('text', 100, 100, { type: 'text', text: '# Lisbon\nIn March' }),
    node('top', 500, 0, { type: 'from-a-plugin', text: 'First' }),
  ];
  const edges = [
    { fromNode: 'text', toNode: 'file', label: 'is paid\nfrom' },
    { fromNode: 'outer', toNode: 'gone', toEnd: 'none' },
  ];
  expect(await extract('canvas', `\ufeff${JSON.stringify({ nodes, edges })}`)).toEqual([
    { text: 'First\n\nhttps://example.com' },
    { heading: 'Trip', text: '## Group: Trip\n\n# Lisbon\nIn March' },
    { heading: 'Costs', text: '## Group: Costs\n\n[[Budget.md#Food]]' },
    { text: '## Connections\n\n- Lisbon → [[Budget.md#Food]]: is paid from\n- Trip — ?' },
  ]);
});

test('a new canvas is empty, and a broken one is named', async () => {
  expect([await extract('canvas', ''), await extract('canvas', '{}')]).toEqual([[], []]);
  await expect(extract('canvas', '{"nodes":[\n<<<<<<< HEAD')).rejects.toThrow(/not a valid canvas/);
  await expect(extract('canvas', '{"nodes":[{"text":[]}]}')).rejects.toThrow(/nodes\.0\.text/);
});
