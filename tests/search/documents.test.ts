import { expect, test, vi } from 'vitest';
import { docx, lines, paragraph, pdf, rows, xlsx } from '../support/documents.ts';
import { EVERYTHING, searchOver } from './support.ts';

const pages = (...texts) => pdf(texts.map((text) => lines(72, 700, text)));
const canvas = (text) => JSON.stringify({ nodes: [{ id: 'a', type: 'text', text, x: 0, y: 0, width: 9, height: 9 }] });

test('a hit in a document says where it is, also after a restart', async () => {
  const filler = Array.from({ length: 400 }, (_, n) => [`Ort ${n}`, 'Grüße']);
  let room = searchOver({
    'Papers/a.pdf': pages('First page', '', 'The heron nests'),
    'b.xlsx': xlsx({ Empty: '', Birds: rows(['Place', 'Species'], ...filler, ['Tagus', 'plover']) }),
    'c.docx': docx(paragraph('Coast', '<w:outlineLvl w:val="0"/>') + paragraph('An avocet feeds.')),
    'd.canvas': canvas('One curlew'),
    'Scan.pdf': pages(''),
  });
  for (let start = 0; start < 2; start++, room = await room.restart()) {
    expect(await room.find('heron')).toMatchObject([
      {
        path: 'Papers/a.pdf',
        page: 3,
        text: 'The heron nests',
        link: expect.stringContaining('[[Papers/a.pdf#page=3|'),
      },
    ]);
    expect(await room.find('plover species')).toContainEqual(
      expect.objectContaining({
        sheet: 'Birds',
        link: '[[b.xlsx]]',
        text: expect.stringMatching(/^Place,Species\nOrt [^]*Tagus,plover$/),
      }),
    );
    expect(await room.find('avocet')).toMatchObject([{ path: 'c.docx', heading: 'Coast' }]);
    expect(await room.find('curlew')).toMatchObject([{ link: '[[d.canvas]]', text: 'One curlew' }]);
    expect(await room.find('scan')).toMatchObject([{ path: 'Scan.pdf', text: '' }]);
  }
});

test('a document follows edits, renames and the loss of its extract', async () => {
  const { paths, write, rename, remove, documents } = searchOver({ 'a.canvas': canvas('heron') });
  expect(await paths('heron')).toEqual(['a.canvas']);
  write('a.canvas', canvas('plover'));
  expect([await paths('heron'), await paths('plover')]).toEqual([[], ['a.canvas']]);
  rename('a.canvas', 'b.canvas');
  expect(await paths('plover')).toEqual(['b.canvas']);
  documents.forget('b.canvas');
  expect(await paths('plover')).toEqual(['b.canvas']);
  remove('b.canvas');
  expect(await paths('plover')).toEqual([]);
});

test('an unreadable document costs only itself, once, and is named until it is mended', async () => {
  const first = searchOver({ 'bad.pdf': '%PDF-1.4 torn', 'good.pdf': pages('heron'), 'a.md': 'heron' });
  expect((await first.paths('heron')).sort()).toEqual(['a.md', 'good.pdf']);
  const { search, write, documents } = await first.restart();
  const extract = vi.spyOn(documents, 'extract');
  const problems = [{ path: 'bad.pdf', message: expect.stringContaining('bad.pdf') }];
  expect(await search.status()).toMatchObject({ files: 2, problems });
  expect(extract).not.toHaveBeenCalled();
  write('bad.pdf', pages('heron'));
  expect(await search.status()).toMatchObject({ files: 3, problems: [] });
});

test('a slow document holds up neither notes nor a turn, and shows as progress', async () => {
  const onProgress = vi.fn();
  const room = searchOver(
    { 'a.md': 'heron', 'b.canvas': canvas('heron'), 'Secret/c.canvas': canvas('x') },
    { onProgress },
  );
  const release = Promise.withResolvers();
  const extract = room.documents.extract.bind(room.documents);
  vi.spyOn(room.documents, 'extract').mockImplementation((path) => release.promise.then(() => extract(path)));
  const scope = { maySearch: (path) => !path.startsWith('Secret/') };
  const search = (patienceMs) => room.search.search('heron', { limit: 10, scope, patienceMs });

  expect(await search(200)).toMatchObject({ hits: [{ path: 'a.md' }], unindexed: 1 });
  room.write('new.md', 'heron');
  expect((await search(200)).hits).toHaveLength(2);
  await expect.poll(() => onProgress.mock.lastCall, { timeout: 10_000 }).toEqual([{ done: 2, total: 4 }]);

  const patient = search(undefined);
  release.resolve();
  expect(await patient).toMatchObject({ hits: { length: 3 }, unindexed: 0 });
  expect(onProgress).toHaveBeenLastCalledWith(undefined);
});

test('a search that will not wait for a build gets what is there, and no part of a file', async () => {
  const { search } = searchOver({ 'a.md': 'heron', 'big.md': '# Part\nSome heron filler.\n'.repeat(100_000) });
  const found = await search.search('heron', { limit: 10, scope: EVERYTHING, patienceMs: 0 });
  expect(found.unindexed).toBeGreaterThan(0);
  expect(found.hits.map(({ path }) => path)).not.toContain('big.md');
  expect(await search.search('heron', { limit: 10, scope: EVERYTHING })).toMatchObject({
    hits: { length: 4 },
    unindexed: 0,
  });
});
