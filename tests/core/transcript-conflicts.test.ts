import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatPassages } from '../../bridge/search/chat-passages.ts';
import { nextId } from '../../core/message-id.ts';
import { formatMessage, parseTranscript } from '../../core/transcript.ts';
import { scratchFolder, writeFiles } from '../support/folders.ts';

const START = Date.UTC(2027, 0, 2);
const message = (second, text, suffix = '0000') => ({
  id: `${nextId(START + second * 1000).slice(0, 8)}-${suffix}`,
  kind: 'person',
  text,
  meta: { by: 'me', at: new Date(START + second * 1000).toISOString() },
});
const format = (messages) => messages.map((one) => formatMessage(one, 'Me')).join('');
const read = (text) => parseTranscript(text).flatMap((block) => block.message ?? []);
const byId = (a, b) => (a.id < b.id ? -1 : 1);

// Few different lines, so that git finds much to share between the sides.
const lines = fc.constantFrom('yes', 'żółw', '', 'one', 'two', '=======', '<<<<<<< HEAD', '>>>>>>> x');
const text = fc.array(lines, { maxLength: 9, size: 'max' }).map((all) => ['Well', ...all, 'so'].join('\n'));
const texts = fc.array(text, { maxLength: 3 });
const style = fc.constantFrom([], ['--diff3'], ['--zdiff3']);
const folder = scratchFolder();

function merge(sides, flags, lineEnd = '\n') {
  writeFiles(folder, Object.fromEntries(sides.map((side, at) => [at, format(side).replaceAll('\n', lineEnd)])));
  return spawnSync('git', ['merge-file', '-p', ...flags, '0', '1', '2'], { cwd: folder, encoding: 'utf8' });
}

/** Search keeps each message's bytes, and reads it from those alone. */
function expectSearchable(merged) {
  const bytes = Buffer.from(merged);
  const hits = [...chatPassages(bytes, 0)].map(({ start, end }) => read(bytes.toString('utf8', start, end)).at(-1));
  expect(hits).toEqual(read(merged));
}

test('when both sides add messages, git’s markers lose none and double none', async () => {
  await fc.assert(
    fc.property(texts, texts, texts, style, fc.boolean(), fc.boolean(), (old, a, b, flags, sharesHeaders, isCrlf) => {
      const base = old.map((one, at) => message(at, one));
      const ours = a.map((one, at) => message(10 + at, one, 'aaaa'));
      const theirs = b.map((one, at) => message((sharesHeaders ? 10 : 20) + at, one, 'bbbb'));
      const later = message(40, 'Written below the markers');
      const { stdout } = merge([[...base, ...ours], base, [...base, ...theirs]], flags, isCrlf ? '\r\n' : '\n');
      const merged = stdout + format([later]);
      const blocks = parseTranscript(merged).map((block) => block.message);
      expect(blocks.sort(byId)).toEqual([...base, ...ours, ...theirs, later].sort(byId));
      expectSearchable(merged);
      const appended = [...chatPassages(Buffer.from(merged), Buffer.byteLength(stdout))];
      expect(appended.map((passage) => passage.message.id)).toEqual([later.id]);
    }),
    { numRuns: 300 },
  );
});

test('when they also reword and delete, each message that both kept or one added is there once', async () => {
  const edits = fc.array(fc.constantFrom('keep', 'keep', 'reword', 'delete'), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.property(texts, edits, edits, texts, texts, style, (old, editsA, editsB, a, b, flags) => {
      const base = old.map((one, at) => message(at, `${one} ${at}`));
      const side = (changes, added, first) => [
        ...base
          .map((one, at) => (changes[at] === 'reword' ? { ...one, text: `${one.text} by ${first}` } : one))
          .filter((_, at) => changes[at] !== 'delete'),
        ...added.map((one, at) => message(first + at, `${one} ${first + at}`)),
      ];
      const [ours, theirs] = [side(editsA, a, 10), side(editsB, b, 20)];
      const { stdout, status } = merge([ours, base, theirs], flags);
      fc.pre(status > 0);
      const found = read(stdout);
      expect(new Set(found.map(({ id }) => id)).size).toBe(found.length);
      const isDeleted = (id) => base.some((one, at) => one.id === id && [editsA[at], editsB[at]].includes('delete'));
      for (const { id, text } of [...ours, ...theirs].filter(({ id }) => !isDeleted(id))) {
        const last = text.split('\n').at(-1);
        expect(found.find((one) => one.id === id)?.text).toContain(last.replace(/ by \d+/, ''));
        // Git may line a rewording up with a message that is much like its own.
        expect(found.map((one) => one.text).join()).toContain(last);
      }
      expectSearchable(stdout);
    }),
    { numRuns: 300 },
  );
});

test.each([[[]], [['--diff3']], [['--zdiff3']]])('a message that both reworded holds both wordings %s', (flags) => {
  const sides = ['Friday', 'Monday', 'Sunday'].map((day) => [message(1, `We leave on\n${day}\nat noon`)]);
  expect(read(merge(sides, flags).stdout)).toEqual([message(1, 'We leave on\nFriday\nSunday\nat noon')]);
});

test('a message that took the place of a deleted one is not shown under both ids', () => {
  const [deleted, added, other] = [message(1, 'old'), message(2, 'new'), message(3, 'other')];
  expect(read(merge([[deleted, other], [deleted], [added]], []).stdout).sort(byId)).toEqual([added, other]);
});
