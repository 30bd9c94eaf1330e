import { describe, expect, test } from 'vitest';
import { defuse } from '../../core/inert.ts';
import { LIMITS } from '../../core/limits.ts';
import { searchOver } from './support.ts';

const LISBON =
  '---\naliases:\n  - Portugal trip\ntags: [travel]\nhotel: Avenida\n---\n\nWe flew in May.\n\n## Costs\n\n€1,240 in all.\n';

describe('passages', () => {
  test('a hit is the passage under its heading, with a link to it', async () => {
    const { find } = searchOver({ 'Trips/Lisbon.md': LISBON, 'Other.md': 'The cost of living.' });
    expect((await find('What did Lisbon cost?'))[0]).toEqual({
      path: 'Trips/Lisbon.md',
      heading: 'Costs',
      link: '[[Trips/Lisbon#Costs|Lisbon › Costs]]',
      text: '€1,240 in all.',
      score: expect.any(Number),
    });
  });

  test.each([
    ['as typed', (text) => text],
    ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with broken YAML', (text) => text.replace('[travel]', '[travel')],
  ])('aliases, tags and properties are found in a note %s', async (_, save) => {
    const { find } = searchOver({ 'Lisbon.md': save(LISBON) });
    const texts = async (query) => (await find(query)).map((hit) => hit.text);
    expect(await texts('portugal')).toEqual(['We flew in May.']);
    expect(await texts('travel')).toEqual(['We flew in May.']);
    expect(await texts('avenida')).toEqual([expect.stringContaining('hotel: Avenida')]);
    expect(await find('costs')).toMatchObject([{ heading: 'Costs', text: '€1,240 in all.' }]);
  });

  test.each([
    ['# One\n\n```sh\n# comment\nneedle\n```', 'One'],
    ['# One\n\n````\n```\n# Inner\n````\n\n## Two ##\nneedle', 'Two'],
    ['Intro.\n\nUnderlined\n===\n\nneedle', 'Underlined'],
    ['# One\n\n- item\n---\nneedle', 'One'],
    ['# Voilà\rneedle', 'Voilà'],
    ['#tag\nneedle', undefined],
    ['# One\n\ntext\n\n## Needle\n\n## Three\n\ntext', 'Needle'],
    [`# Far\n\n${'Some filler. '.repeat(900)}needle`, 'Far'],
  ])('the heading of a passage, case %#', async (text, heading) => {
    const hits = await searchOver({ 'a.md': text }).find('needle');
    expect(hits.map((hit) => hit.heading)).toEqual([heading]);
    expect(hits[0].text).toMatch(/needle/i);
  });

  test('long text is cut between characters, and bytes that are not UTF-8 shift nothing', async () => {
    const broken = Buffer.concat([Buffer.from('caf\xe9 \xff\xfe\n\n', 'latin1'), Buffer.from('# Zwölf\n\nneedle')]);
    const { find } = searchOver({ 'a.md': `x${'笔记库'.repeat(2000)}`, 'b.md': broken });
    const hits = await find('笔记');
    expect(hits.map((hit) => /^x?[笔记库]{100,400}$/.test(hit.text))).toEqual([true, true, true]);
    expect(await find('needle')).toMatchObject([{ heading: 'Zwölf', text: 'needle' }]);
  });

  test('each slide is a passage', async () => {
    const { find } = searchOver({ 'Deck.md': '# Birds\n\nheron\n\n---\n\nplover\n\n```\n---\n```\navocet\n\n---\n' });
    expect(await find('heron')).toMatchObject([{ text: 'heron' }]);
    expect(await find('plover')).toMatchObject([{ text: 'plover\n\n```\n---\n```\navocet' }]);
  });

  test.each([
    ['a.csv', '', 'Place,"Wing\nspan"', (n) => `Lake ${n},${n}`],
    ['a.csv', '\uFEFFsep=;\r\n\r\n', 'Place;Wing span', (n) => `Lake ${n};${n}\r`],
    ['a.csv', '', 'Birds,,\nYear,2026,\n\n,Place,Wing span', (n) => `${n},Lake,"1,5"`],
    ['a.md', 'Counts:\n\n', '| Place | Wing span |\n| --- | --: |', (n) => `| Lake ${n} | ${n} |`],
  ])('rows from the middle of a table come under its header, case %#', async (path, above, header, row) => {
    const table = Array.from({ length: 600 }, (_, n) => row(n)).join('\n');
    const [{ text }] = await searchOver({ [path]: `${above}${header}\n${table}` }).find('wing span 432');
    expect(text.startsWith(`${header}\n`)).toBe(true);
    expect(text).toContain(row(432).trim());
    expect(text).not.toContain(`\n${row(0).trim()}`);
  });

  test('a hit links to the block that matches, if that has an id', async () => {
    const { find } = searchOver({
      'a.md': '# Birds\n\nA heron. ^wader\n\n- plover\n- avocet ^av-1\n\n> curlew\n\n^quote',
    });
    const link = async (query) => (await find(query))[0].link;
    expect(await find('heron')).toMatchObject([{ block: 'wader', heading: 'Birds', link: '[[a#^wader]]' }]);
    expect(await Promise.all(['avocet', 'curlew', 'plover'].map(link))).toEqual([
      '[[a#^av-1]]',
      '[[a#^quote]]',
      '[[a#Birds]]',
    ]);
  });

  test('text files and empty notes are searched, and other files are not', async () => {
    const files = { 'a.TXT': '# needle', 'b.csv': 'x,needle', 'Needle.md': '', 'c.png': 'needle', '.d/e.md': 'needle' };
    expect((await searchOver(files).paths('needle')).sort()).toEqual(['Needle.md', 'a.TXT', 'b.csv']);
  });

  test('a file that cannot be indexed costs only itself, and is named until it is mended', async () => {
    const { search, paths, write } = searchOver({
      'good.md': 'needle',
      'huge.txt': Buffer.alloc(LIMITS.TEXT_FILE_BYTES + 1, 'needle '),
      'wide.md': Buffer.from('needle', 'utf16le'),
    });
    expect(await paths('needle')).toEqual(['good.md']);
    expect(await search.status()).toEqual({
      files: 1,
      passages: 1,
      problems: [
        { path: 'huge.txt', message: expect.stringContaining('TEXT_FILE_BYTES') },
        { path: 'wide.md', message: expect.stringContaining('UTF-8') },
      ],
    });
    write('wide.md', 'needle');
    expect((await search.status()).problems.map(({ path }) => path)).toEqual(['huge.txt']);
  });
});

describe('words', () => {
  test.each([
    ['同步', '我们明天同步笔记库'],
    ['我的猫在哪里', '邻居家有一只猫'],
    ['同期', 'ノートを同期します'],
    ['ノート', 'ﾉｰﾄを開く'],
    ['회의', '내일 회의는 취소되었습니다'],
    ['ประชุม', 'พรุ่งนี้มีการประชุมที่สำนักงาน'],
    ['пятницу', 'Встреча перенесена на пятницу'],
    ['ПЯТНИЦА', 'Встреча перенесена на пятницу'],
    ['елка', 'Ёлка'],
    ['οδος', 'ΟΔΌΣ'],
    ['كتب', 'كَتَبَ'],
    ['שלום', 'שָׁלוֹם'],
    ['किताब', 'यह किताब है'],
    ['cafe', 'CAFÉ'],
    ['café', 'cafe\u0301'],
    ['STRASSE', 'Straße'],
    ['istanbul', 'İstanbul'],
    ['lodz', 'Łódź'],
    ['école', 'l’école'],
    ['Ada', "Ada's"],
    ['file', 'ﬁle'],
    ['obsidian', '用Obsidian™写'],
    ['running', 'She runs.'],
    ['buy', 'She bought it.'],
    ['needle', 'nee\u2060dle'],
    ['needle', 'hay—needle…'],
    ['urgent', defuse('#urgent <b>')],
    ['bbox', defuse('\\bbox')],
    ['zalgo', `zal${'\u0301\u0316'.repeat(100)}go`],
    ['🚀', 'launch 🚀'],
    ['to be or not to be', 'To be, or not to be'],
    ['constructor', '__proto__ constructor'],
  ])('%s finds %s', async (query, text) => {
    expect(await searchOver({ '1.md': text, '2.md': 'Unrelated 其他 прочее' }).paths(query)).toEqual(['1.md']);
  });

  test('stop words do not match beside other words, and a query without words finds nothing', async () => {
    const { paths } = searchOver({ '1.md': "It's us, and we don't mind.", '2.md': 'Used books' });
    expect(await paths("why don't we use it")).toEqual(['2.md']);
    for (const query of ['', ' ', '?!']) expect(await paths(query)).toEqual([]);
  });
});

describe('ranking', () => {
  test('a name outranks a heading or tag, those the body, and that a comment or an address', async () => {
    const { paths } = searchOver({
      'comment.md': 'Some other words %% heron %% [here](https://example.com/heron)',
      'body.md': 'Some heron words',
      'heading.md': '# Heron\nSome other words',
      'Heron.md': 'Some other words',
      'tag.md': '---\ntags: heron\n---\nSome other words',
      'title.md': '---\ntitle: Grey heron\n---\nSome other words',
    });
    expect(await paths('heron')).toEqual(['Heron.md', 'title.md', 'tag.md', 'heading.md', 'body.md', 'comment.md']);
  });

  test('comment marks in code, and one never closed, hide nothing', async () => {
    const { find } = searchOver({ 'a.md': '`%%` heron `%%`', 'b.md': '%% heron', 'c.md': 'heron' });
    expect(new Set((await find('heron')).map((hit) => hit.score)).size).toBe(1);
  });

  test('a note found by name shows its first words, not its banner', async () => {
    const { find } = searchOver({ 'Heron.md': '%% template %%\n![banner](a.png)\n\n# About\n\nA wading bird.' });
    expect(await find('heron')).toMatchObject([{ text: 'A wading bird.' }]);
  });

  test('a stub gives way to a note that has something to say, and never shows its footer', async () => {
    const footer =
      '%% footer %%\n\n# Elsewhere\n\n<span>[Edit](https://example.com/a "edit") | [Copy](https://example.com/b)</span>';
    const { find } = searchOver({
      'Heron.md': `# Heron\n\n${footer}`,
      'Heron guide.md': `# Heron guide\n\nA heron is a wading bird.\n\n${footer}`,
    });
    expect((await find('What is a heron?')).map(({ text }) => text)).toEqual([
      expect.stringContaining('wading bird'),
      'Heron',
    ]);
  });

  test('a word that a template hides in every note is still found', async () => {
    const notes = Array.from({ length: 600 }, (_, n) => [`${n}.md`, 'Text. %% heron %%']);
    const found = await searchOver({ ...Object.fromEntries(notes), 'shown.md': 'heron' }).paths('heron');
    expect([found[0], found.length]).toEqual(['shown.md', 10]);
  });

  test('a passage with more of the words comes first', async () => {
    const { paths } = searchOver({ 'a.md': 'grey grey grey', 'b.md': 'grey heron nest', 'c.md': 'heron on ice' });
    expect(await paths('grey heron')).toEqual(['b.md', 'a.md', 'c.md']);
  });

  test('one note does not flood the hits', async () => {
    const { paths } = searchOver({ 'big.md': '# Part\nheron heron\n'.repeat(200), 'small.md': 'One heron.' });
    expect((await paths('heron')).sort()).toEqual(['big.md', 'big.md', 'big.md', 'small.md']);
    expect(await paths('heron', { limit: 2 })).toEqual(['big.md', 'small.md']);
  });

  test('what the scope denies takes no place among the hits and leaves no trace in their scores', async () => {
    const open = { 'a.md': 'One heron, far away.', 'b.md': 'A salary.' };
    const secret = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`Secret/heron ${n}.md`, 'heron salary']));
    const { find, write } = searchOver({ ...open, ...secret });
    const options = { limit: 2, scope: { maySearch: (path) => !path.startsWith('Secret/') } };
    const expected = await searchOver(open).find('heron salary');
    expect(expected).toHaveLength(2);
    expect(await find('heron salary')).toHaveLength(10);
    expect(await find('heron salary', options)).toEqual(expected);
    write('Secret/new.md', 'heron');
    expect(await find('heron salary', options)).toEqual(expected);
  });
});
