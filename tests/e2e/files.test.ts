import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { PIXEL } from '../harness/turn.ts';
import { connectMcp } from '../support/clients.ts';
import { BRIDGE, makeVault, NODE } from '../support/command.ts';
import { cjkFont, docx, lines, paragraph, pdf, rows, xlsx } from '../support/documents.ts';
import { startModel } from '../support/model-server.ts';

const pixel = Buffer.from(PIXEL.data, 'base64');

async function readerOf(files) {
  const { call } = await connectMcp(await makeVault(files));
  return async (path, more = {}) => (await call('read_live_file', { path, ...more })).text;
}

test('the built bridge reads each kind of document', async () => {
  const read = await readerOf({
    'In/Report.pdf': pdf([lines(72, 700, 'One'), '', lines(72, 700, 'Three')]),
    'Chinese.pdf': pdf(['BT /F 12 Tf 72 700 Td <540c6b65> Tj ET'], { font: cjkFont('UniGB-UCS2-H', 'GB1') }),
    'Book.xlsx': xlsx({ Costs: rows(['Tram', '3']), Plan: rows(['March']) }),
    'Letter.docx': docx(paragraph('Dear all')),
    'Map.canvas': '{"nodes":[{"type":"text","text":"Card"}]}',
    'Broken.pdf': '%PDF-1.7',
  });
  expect(await read('Broken.pdf')).toMatch(/^Broken\.pdf cannot be read\. It is damaged/);
  expect(await read('Report.pdf', { page: 3 })).toBe('[Page 3 of 3]\nThree');
  expect(await read('[[Report.pdf#page=1]]')).toBe('[Page 1 of 3]\nOne');
  expect(await read('Report.pdf', { page: 4 })).toBe('page: In/Report.pdf ends at page 3.');
  expect(await read('Report.pdf', { page: 0, sheet: '' })).toMatch(/One\n\n\[Page 2 of 3\]\n\[No text.*\n\n.*\nThree$/);
  expect(await read('Chinese.pdf')).toBe('[Page 1 of 1]\n同步');
  expect(await read('Book.xlsx')).toBe('[Sheets: "Costs", "Plan"]\n\n[Sheet "Costs"]\nTram,3\n\n[Sheet "Plan"]\nMarch');
  expect(await read('Book.xlsx', { sheet: 'plan' })).toBe('[Sheet "Plan"]\nMarch');
  expect(await read('Book.xlsx', { sheet: 'Other' })).toMatch(/no sheet "Other"\. It has "Costs", "Plan"/);
  expect(await read('Letter.docx', { page: 1 })).toBe('Dear all');
  expect(await read('Map.canvas')).toBe('Card');
});

test('a long sheet comes in pages that add up to it', async () => {
  const numbers = Array.from({ length: 15_000 }, (_, at) => `n${at}`);
  const read = await readerOf({ 'Long.xlsx': xlsx({ All: rows(...numbers.map((text) => [text])) }) });
  const [, first, offset] = /^(.*)\n\n\[Cut .* offset (\d+) for more\.\]$/s.exec(await read('Long.xlsx'));
  expect(first + (await read('Long.xlsx', { offset: +offset }))).toBe(`[Sheet "All"]\n${numbers.join('\n')}`);
});

test('documents and images in an excluded folder are refused', async () => {
  const read = await readerOf({
    'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
    'Private/a.docx': docx(paragraph('secret')),
    'Private/a.png': pixel,
    'Private/a.md': 'secret',
  });
  const refusal = await read('Private/a.md');
  expect(refusal).not.toContain('secret');
  for (const name of ['a.docx', 'a.png']) expect(await read(`Private/${name}`)).toBe(refusal.replace('a.md', name));
});

test('an MCP client gets an image as an image of its true type, through a running bridge too', async () => {
  const vault = await makeVault({ 'dot.jpg': pixel, 'fake.png': 'text', 'huge.png': Buffer.alloc(5_000_001) });
  await vault.serve();
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: NODE, args: [BRIDGE, 'mcp', '--vault', vault.folder], env: process.env }),
  );
  const read = async (path) => (await client.callTool({ name: 'read_live_file', arguments: { path } })).content;
  expect((await read('dot.jpg'))[1]).toEqual({ type: 'image', ...PIXEL });
  expect((await read('fake.png'))[0].text).toMatch(/not a PNG, JPEG, GIF or WebP/);
  expect((await read('huge.png'))[0].text).toMatch(/IMAGE_BYTES/);
});

const imagesIn = ({ body }) => JSON.stringify(body).match(/data:image[^"]*/g) ?? [];
const look = { name: 'read_live_file', args: { path: 'dot.png' } };

test('a model sees the latest images that it reads', async () => {
  const model = await startModel(({ toolResults }) => (toolResults.length ? 'Dots.' : { tools: Array(9).fill(look) }));
  await (await makeVault({ 'dot.png': pixel }, model.env)).json(['say', 'Look']);
  expect(imagesIn(model.requests[1])).toEqual(Array(8).fill(`data:image/png;base64,${PIXEL.data}`));
  expect(model.requests[1].toolResults[0]).toContain('no longer shown');
});

test('a model that takes no images is told so, and still answers', async () => {
  const model = await startModel((request) => {
    if (imagesIn(request).length) return { status: 400, error: 'image input is not supported' };
    return request.toolResults.length ? 'I cannot see it.' : { tools: [look] };
  });
  const { replies } = await (await makeVault({ 'dot.png': pixel }, model.env)).json(['say', 'Look']);
  expect(replies[0].text).toContain('I cannot see it.');
  expect(model.requests.at(-1).toolResults[0]).toContain('this model takes no images');
});
