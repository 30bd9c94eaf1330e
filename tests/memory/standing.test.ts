import { expect, test } from 'vitest';
import { parseMemory } from '../../bridge/memory/memory-note.ts';
import { fingerprintOf, holds, supersededIn } from '../../bridge/memory/standing.ts';

const note = (yaml, body = '') => parseMemory('note.md', `---\n${yaml}\n---\n${body}`);
const superseded = (notes) => [...supersededIn('Memory', new Map(Object.entries(notes)))].sort();
const OLD = { 'a.md': note('', 'one'), 'b c.md': note('', 'two') };

test.each(['"[[a]], [[b c]]"', '["[A](a.md)", "[B](/b%20c.md)"]', '[a, b c.md]', '\n- [[a]]\n- "[[b c|it]]"'])(
  'supersedes may be typed as %j',
  (value) => expect(superseded({ ...OLD, 'new.md': note(`supersedes: ${value}`) })).toEqual(['a.md', 'b c.md']),
);

test('a status may be a list', () => {
  expect(holds(note('status:\n  - Deprecated'), 0)).toBe(false);
  expect(holds(note('status: [stable]'), 0)).toBe(true);
});

test('two notes that supersede each other both stay, until a third settles it', () => {
  const pair = { 'a.md': note('supersedes: b'), 'b.md': note('supersedes: a') };
  expect(superseded(pair)).toEqual([]);
  expect(superseded({ ...pair, 'c.md': note('supersedes: a') })).toEqual(['a.md']);
});

test('a note whose link was removed is back, though its fingerprint was left', () => {
  const yaml = `supersedes: ["[[deleted]]"]\nsupersedes_hash: [${fingerprintOf(OLD['a.md'])}, abcdef012345]`;
  expect(superseded({ ...OLD, 'new.md': note(yaml) })).toEqual([]);
});
