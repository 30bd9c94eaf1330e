import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isDocument } from '../../bridge/documents/documents.ts';
import { lines, pdf } from '../support/documents.ts';
import { documentsOver } from './support.ts';

const canvas = (text) => JSON.stringify({ nodes: [{ text }] });
const packed = (bytes, times) => ({
  content: Array.from({ length: times })
    .reduce((inner) => deflateSync(inner, { level: 1 }), bytes)
    .toString('latin1'),
  filter: `/Filter[${'/FlateDecode'.repeat(times)}]`,
});
/** Many seconds of work, in little memory. */
const slow = pdf(new Array(2000).fill(packed(Buffer.alloc(2_000_000, 'q Q '), 2)));

test("documents are known by their extension, and Office's lock files are not among them", () => {
  const paths = ['a.PDF', 'b/c.xlsx', 'd.docx', 'e.canvas', 'pdf', 'f.pdf.md', 'b/~$c.xlsx'];
  expect(paths.filter(isDocument)).toEqual(paths.slice(0, 4));
});

test('an extract is kept across a restart, and only for the file as it is now', async () => {
  const { documents, reopen, write } = documentsOver({ 'a.canvas': canvas('one') });
  expect(documents.cached('a.canvas')).toBeUndefined();
  const [first, second] = await Promise.all([documents.extract('a.canvas'), documents.extract('a.canvas')]);
  expect(second).toBe(first);
  expect(reopen().cached('a.canvas')).toEqual([{ text: 'one' }]);

  write({ 'a.canvas': canvas('three') });
  expect([documents.cached('a.canvas'), reopen().cached('a.canvas')]).toEqual([undefined, undefined]);
  expect(await documents.extract('a.canvas')).toEqual([{ text: 'three' }]);
  documents.forget('a.canvas');
  expect([documents.cached('a.canvas'), reopen().cached('a.canvas')]).toEqual([undefined, undefined]);
});

test('a damaged extract is made again', async () => {
  const { documents, reopen, device } = documentsOver({ 'a.canvas': canvas('one') });
  await documents.extract('a.canvas');
  const folder = device.path('extracts');
  truncateSync(join(folder, readdirSync(folder)[0]), 30);
  expect(reopen().cached('a.canvas')).toBeUndefined();
  expect(await reopen().extract('a.canvas')).toEqual([{ text: 'one' }]);
});

test('one page is read without the others, and is not taken for the whole', async () => {
  const { documents } = documentsOver({ 'a.pdf': pdf([lines(9, 9, 'one'), lines(9, 9, 'two'), '']) });
  expect((await documents.extractPage('a.pdf', 2)).map(({ text }) => text)).toEqual(['', 'two', '']);
  expect((await documents.extractPage('a.pdf', 3))[2]).toEqual({ page: 3, text: '' });
  expect(documents.cached('a.pdf')).toBeUndefined();
});

test.each([
  ['EXTRACTION_SECONDS', { seconds: 3 }, () => slow],
  ['EXTRACTION_MEMORY_BYTES', { bytes: 150_000_000 }, () => pdf([packed(Buffer.alloc(400_000_000, ' '), 2)])],
  ['DOCUMENT_BYTES', {}, () => Buffer.alloc(100_000_001)],
])('a file past %s costs only itself', async (limit, bounds, content) => {
  const { documents } = documentsOver({ 'bad.pdf': content(), 'good.canvas': canvas('fine') }, bounds);
  const [bad, good] = await Promise.allSettled([documents.extract('bad.pdf'), documents.extract('good.canvas')]);
  expect(bad.reason.message).toMatch(new RegExp(`bad\\.pdf .*${limit}`));
  expect(good.value).toEqual([{ text: 'fine' }]);
});

test('an urgent file passes slow ones, which end when the bridge stops', async () => {
  const { documents } = documentsOver({ 'a.pdf': slow, 'b.pdf': slow, 'c.canvas': canvas('now') });
  const slowOnes = Promise.allSettled([documents.extract('a.pdf'), documents.extract('b.pdf', { urgent: true })]);
  expect(await documents.extract('c.canvas', { urgent: true })).toEqual([{ text: 'now' }]);
  await documents.close();
  expect((await slowOnes).map(({ reason }) => reason.message)).toEqual(
    Array(2).fill(expect.stringMatching(/stopping/)),
  );
});
