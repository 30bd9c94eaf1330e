import { expect, test } from 'vitest';
import { readHtml } from '../../bridge/web/html.ts';

const read = (html, whole = false) => readHtml(html, 'https://a.test/docs/page', whole);
const PROSE = '<p>Ferns like shade, damp air and soil that drains, and they dislike being moved.</p>'.repeat(12);

test('gives the article with its tables and code, and the menus only when asked', () => {
  const html = `<!DOCTYPE html><html><head><title>Ferns &amp; moss</title></head><body><nav><a href="/shop">Shop</a></nav>
    <article>${PROSE}<h2>Care</h2><p>Set max_water, see <a href="../faq?a=1&amp;b=(2)">the FAQ</a>.</p>
    <table><tr><th>Kind<th>Light<tr><td rowspan=2>Tree<td>low | none<tr><td>some</table>
    <pre><code class="language-sh">water &lt; can\n  --slowly</code></pre></article><footer>Imprint</footer></body></html>`;
  const { title, text, isExtract } = read(html);
  expect([title, isExtract]).toEqual(['Ferns & moss', true]);
  expect(text).toContain('## Care\n\nSet max_water, see [the FAQ](https://a.test/faq?a=1&b=\\(2\\)).');
  expect(text).toContain('| Kind | Light |\n| --- | --- |\n| Tree | low \\| none |\n| Tree | some |');
  expect(text).toContain('```sh\nwater < can\n  --slowly\n```');
  expect(text).not.toMatch(/Shop|Imprint/);
  expect(read(html, true).text).toContain('[Shop](https://a.test/shop)');
});

test.each([
  ['', ''],
  ['Bare words', 'Bare words'],
  ['<TITLE>Old</TITLE><BASE HREF="/v2/"><P><A HREF=next>Next</A>', '[Next](https://a.test/v2/next)'],
  ['<html><body><p>In</p></body></html><p>After</p>', 'In\n\nAfter'],
  ['<p>Seen <a href="javascript:go()">here</a><img src="data:image/png;base64,AA"><b hidden>not</b></p>', 'Seen here'],
])('reads %j', (html, text) => expect(read(html).text).toBe(text));

test('a list of links keeps all of them', () => {
  const items = Array.from({ length: 60 }, (_, at) => `<li><a href="/${at}">Story number ${at}</a></li>`).join('');
  expect(read(`<div><ul>${items}</ul></div><div>${PROSE.slice(0, 170)}</div>`).text.match(/Story/g)).toHaveLength(60);
});

test('an article keeps its warnings, and the comments in its code', () => {
  const { text } = read(`<article>${PROSE}<aside><p>Never use bleach.</p></aside>
    <pre><div><span class="token comment"># Weekly</span></div><div>water</div><button>Copy</button></pre></article>`);
  expect(text).toContain('> Never use bleach.\n\n```\n# Weekly\nwater\n```');
});
