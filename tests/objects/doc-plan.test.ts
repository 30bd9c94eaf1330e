import { expect, test } from 'vitest';
import { planFor } from '../../bridge/objects/doc/plan.ts';

const TABLE = '| Item | Cost |\n| --- | --- |\n| Tram | 3 |\n';
const isHeld = (note) => planFor(note, note.replace('3', '4')).direct === note;

test.each([TABLE, `# Costs\n\n${TABLE}`, `\uFEFF---\ntags: a\n---\n${TABLE}`.replaceAll('\n', '\r\n')])(
  'a text edit to a note that is only tables is reviewed: %j',
  (note) => expect(isHeld(note)).toBe(true),
);

test.each([`We spent little.\n\n${TABLE}`, '# Day 3\n', 'a | 3\n'])('a text edit to any other note lands: %j', (note) =>
  expect(isHeld(note)).toBe(false),
);
