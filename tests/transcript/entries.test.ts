import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entriesIn } from '../../bridge/transcript/entries.ts';
import { nextId } from '../../core/message-id.ts';
import { byId, parseEntries } from '../../core/transcript-folder.ts';
import { formatMessage } from '../../core/transcript.ts';

const format = (time, text) =>
  formatMessage({ id: nextId(time), kind: 'person', text, meta: { by: 'Zoë', at: '2026-01-01T00:00:00Z' } }, 'Zoë');

test('a large file, which is only skimmed, gives the messages that a full parse does', async () => {
  const block = fc.tuple(fc.nat(), fc.string({ unit: 'grapheme' })).map(([time, text]) => format(time, text));
  const piece = fc.oneof(
    block,
    block.map((text) => text.slice(0, -9)),
    block.map((text) => text.replace(/\n$/, ' \u00a0\n')),
    block.map((text) => text.replaceAll('\n', '\r\n')),
    fc.constantFrom('\n^00000000-0000\n', '\n^00000000-0000 and more\n', '\nA line by hand.\n'),
  );
  const property = fc.property(fc.constantFrom('', '\uFEFF'), fc.array(piece), (bom, pieces) => {
    const text = [format(1, 'x'.repeat(500_000)).trimStart(), ...pieces].join('');
    const messagesOf = (entries) => entries.flatMap(({ message }) => message ?? []);
    expect(messagesOf(entriesIn(Buffer.from(bom + text)))).toEqual(messagesOf(parseEntries(text).sort(byId)));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
