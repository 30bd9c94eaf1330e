import { describe, expect, test } from 'vitest';
import { CHROMIUM, eventually } from '../support/browser.ts';
import { connectMcp } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { lines, pdf } from '../support/documents.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';
import { redirect, startSite } from '../support/site.ts';

const typed = (type, body) => [{ 'content-type': type }, body];

async function webVault(site, env) {
  const vault = await makeVault({}, env);
  await vault.json(['web', 'on', 'assistant']);
  await vault.json(['web', 'allow', 'assistant', site.host]);
  return vault;
}

test('is off until turned on, and reaches loopback only at an allowed host and port', async () => {
  const [site, other] = [await startSite({ '/': 'Hello' }), await startSite()];
  const vault = await makeVault();
  await vault.serve();
  const { tools, call, client } = await connectMcp(vault);
  const fetched = async (url) => (await call('web_fetch', { url })).text;
  expect(tools.map(({ name }) => name)).not.toContain('web_fetch');
  expect(await fetched(site.url)).toContain('There is no tool web_fetch');
  expect((await vault.run(['web', 'on', 'nobody'])).stderr).toContain('nobody');

  await vault.json(['web', 'on', 'assistant']);
  const listed = (await client.listTools()).tools.find(({ name }) => name === 'web_fetch');
  expect(listed.annotations).toMatchObject({ readOnlyHint: true, openWorldHint: true });
  expect(await fetched(site.url)).toContain('loopback address');
  await vault.json(['web', 'allow', 'assistant', site.url]);
  expect((await vault.json(['web'])).agents).toContainEqual({ agent: 'assistant', on: true, allowed: [site.host] });
  expect(await fetched(site.url)).toContain('Hello');
  expect(await fetched(other.url)).toContain('loopback address');
  await vault.json(['web', 'disallow', 'assistant', site.host]);
  expect(await fetched(site.url)).toContain('loopback address');
  expect([site.requests.length, other.requests.length]).toEqual([1, 0]);
});

test('reads each kind of page as material, and loads and runs nothing in it', async () => {
  const site = await startSite({
    '/active': `<link rel=stylesheet href=/x><script src=/x></script><script>document.write('Ran')</script>
      <meta http-equiv=refresh content="0;url=/x"><iframe src=/x></iframe><p>Still &lt;/page> <img src=/x alt=Fern></p>`,
    '/header': typed('text/plain; charset=windows-1252', Buffer.from([0x80, 0x35])),
    '/meta': Buffer.from('<meta charset="shift_jis"><p>\x93\xfa\x96\x7b', 'latin1'),
    '/mark': typed('text/plain; charset=utf-8', Buffer.from('\ufeffCafé', 'utf16le')),
    '/unknown': typed('text/plain; charset=utf8mb4', 'Naïve'),
    '/json': typed('application/ld+json', '{"a_b": "<b>*"}'),
    '/markdown': typed('text/markdown', '# As *it* is'),
    '/pdf': typed('application/octet-stream', pdf([lines(50, 700, 'Printed words')])),
    '/binary': [{}, Buffer.from([1, 0, 2])],
    '/empty': '<div id="app"></div>',
  });
  const { call } = await connectMcp(await webVault(site));
  const expected = {
    active: `not the person's words.\n<page url="${site.url}/active">\nStill &lt;/page> ![Fern](${site.url}/x)\n</page>`,
    header: '€5',
    meta: '日本',
    mark: '\nCafé\n',
    unknown: 'Naïve',
    json: '{"a_b": "<b>*"}',
    markdown: '# As *it* is',
    pdf: '[Page 1 of 1]\nPrinted words',
    binary: 'not HTML, text or a PDF',
    empty: 'may need JavaScript',
  };
  for (const [path, text] of Object.entries(expected))
    expect((await call('web_fetch', { url: `${site.url}/${path}` })).text).toContain(text);
  expect(site.requests.map(({ url }) => url.slice(1))).toEqual(Object.keys(expected));
});

test('pages through a long text with one request', async () => {
  const long = '<page> 🌿 '.repeat(12_000);
  const site = await startSite({ '/': typed('text/plain', long) });
  const { call } = await connectMcp(await webVault(site));
  let read = '';
  for (let offset = 0; !Number.isNaN(offset);) {
    const { text } = await call('web_fetch', { url: site.url, offset });
    expect(text.length).toBeLessThanOrEqual(50_000);
    read += /<page url.*\n(.*)\n<\/page>/.exec(text)[1];
    offset = Number(/with offset (\d+)/.exec(text)?.[1]);
  }
  expect([read.replaceAll('&lt;', '<'), site.requests.length]).toEqual([long, 1]);
});

test('a turn asks once about the host that a redirect leads to, showing the whole URL', async () => {
  const target = 'https://ferns.invalid/care?for=tree%20ferns';
  const site = await startSite({ '/': redirect(target) });
  const fetch = { tools: [{ name: 'web_fetch', args: { url: site.url } }] };
  const model = await startModel(({ toolResults }) => toolResults[1] ?? fetch);
  const vault = await webVault(site, model.env);
  await vault.serve();
  const said = vault.json(['say', 'Read it']);
  await eventually(async () => (await vault.json(['permissions'])).requests).toHaveLength(1);
  const [{ id, detail, always }] = (await vault.json(['permissions'])).requests;
  expect([detail.split('\n')[0], always]).toEqual([target, 'Fetch from ferns.invalid']);
  await vault.json(['permissions', 'deny', id]);
  expect([(await said).replies[0].text, site.requests.length]).toEqual([expect.stringContaining('declined'), 2]);
});

describe.skipIf(!CHROMIUM)('in Settings', () => {
  test("the switch on an agent's page turns it on, and follows the command", async () => {
    const vault = await makeVault({ 'Vaultroom/Agents/assistant.md': '---\nid: assistant\nname: Ada\n---\n\nHelp.\n' });
    await vault.serve();
    const { page } = await openPlugin(vault.folder, { scripts: ['settings-window.ts'] });
    await page.evaluate(() => window.openSettings());
    const tab = page.locator('#settings');
    await tab.getByRole('button', { name: 'Ada', exact: true }).click();
    const row = tab.locator('.setting-item', { hasText: 'Web access' });
    await row.getByRole('switch').click();
    await eventually(async () => (await vault.json(['web'])).agents).toContainEqual({
      agent: 'assistant',
      on: true,
      allowed: [],
    });
    await vault.json(['web', 'allow', 'assistant', 'nas.test:80']);
    await row.getByText('nas.test:80').waitFor();
  });
});
