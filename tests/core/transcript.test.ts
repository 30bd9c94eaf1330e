import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MESSAGE_ID, nextId, timeOfId } from '../../core/message-id.ts';
import { MESSAGE_KINDS } from '../../core/message.ts';
import { formatMessage, parseTranscript } from '../../core/transcript.ts';
import { trickyText } from '../support/texts.ts';

const at = '2027-01-02T14:02:11+01:00';
const message = (id, text, more = {}) => ({ id, kind: 'person', text, meta: { by: 'me', at }, ...more });
const read = (text) => parseTranscript(text).flatMap((block) => block.message ?? []);
const first = message('mjx3k9q2-7f3k', 'one\n\ntwo');
const second = message('mjx3kb10-02xa', 'three');
const file = formatMessage(first, 'Me') + formatMessage(second, 'Me');

const entries = fc
  .array(
    fc.record({
      kind: fc.constantFrom(...MESSAGE_KINDS),
      text: trickyText,
      name: trickyText,
      by: trickyText,
      extra: trickyText,
    }),
    {
      minLength: 1,
      maxLength: 4,
    },
  )
  .map((all) =>
    all.map(({ kind, text, name, by, extra }, index) => ({
      name,
      message: { id: `00000000-000${index}`, kind, text, meta: { by, at, extra: [[extra]] } },
    })),
  );

test('a message is a callout with a hidden header and a block id', () => {
  expect(formatMessage(message('mjx3k9q2-7f3k', '@Ada what did the trip cost?'), 'Me')).toBe(
    `\n> [!person] Me · 14:02 %%{"by":"me","at":"${at}"}%%\n>\n> @Ada what did the trip cost?\n\n^mjx3k9q2-7f3k\n`,
  );
});

test('any text, name and header survive the round trip, and forge no message', async () => {
  await fc.assert(
    fc.property(entries, (all) => {
      const text = Buffer.from(all.map(({ message, name }) => formatMessage(message, name)).join('')).toString();
      expect(parseTranscript(text).map((block) => block.message)).toEqual(all.map(({ message }) => message));
      // For any other reader too: only ids stand outside a quote, and only headers open comments.
      const unquoted = text.split(/\r\n|\r|\n/).filter((line) => line !== '' && !line.startsWith('>'));
      expect(unquoted).toEqual(all.map(({ message }) => `^${message.id}`));
      expect(text.match(/%%/g)).toHaveLength(2 * all.length);
    }),
    { numRuns: 2000 },
  );
});

test('a write torn at any point loses only its own message', async () => {
  await fc.assert(
    fc.property(trickyText, fc.nat(), (text, cut) => {
      const whole = formatMessage(message('mjx3ka00-0000', text), 'Me').trimEnd();
      const torn = `${formatMessage(first, 'Me')}${whole.slice(0, cut % whole.length)}\n${formatMessage(second, 'Me')}`;
      expect(read(torn)).toEqual([first, second]);
    }),
    { numRuns: 500 },
  );
});

describe('after a hand edit', () => {
  test.each([
    ['Windows line ends', file.replaceAll('\n', '\r\n')],
    [
      'text between messages',
      `# Notes\n${file.replace('7f3k\n', '7f3k\n\nA remark ^abc\n\n> [!note] mine\n> quoted\n')}`,
    ],
    ['a remark above an id', file.replace('two\n\n', 'two\n\nA remark\n\n')],
    ['no final line end', file.trimEnd()],
    ['spaces after ids and headers', file.replace(/(%%|k|a)\n(?=>\n>|\n> \[|$)/g, '$1  \n')],
    ['no bare > after the header', file.replaceAll('%%\n>\n', '%%\n')],
    ['a folded callout under another name', file.replaceAll('[!person] Me', '[!person]- Myself')],
  ])('%s changes no message', (_, text) => expect(read(text)).toEqual([first, second]));

  test('a line added without > belongs to the message', () => {
    expect(read(file.replace('> three', '> three\nfour'))[1].text).toBe('three\nfour');
  });

  test('a damaged header costs one message, and its block is reported', () => {
    expect(parseTranscript(file.replace('"by"', 'by')).map((block) => block.message)).toEqual([undefined, second]);
  });
});

test('ids sort by time, and exceed the one before even when the clock goes back', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 2e12 })), (times) => {
      let last = '';
      for (const time of times) {
        const id = nextId(time, last);
        expect(id).toMatch(MESSAGE_ID);
        expect(id > last).toBe(true);
        expect(timeOfId(id)).toBeGreaterThanOrEqual(time);
        last = id;
      }
    }),
  );
  expect(nextId(0, '00000005-zzzz')).toMatch(/^00000006-/);
});
