import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { button, CHROMIUM, composer, eventually, messages, openPage } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const UPLOADS = 'Vaultroom/Channels/general/Uploads';
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Its agent reads the CSV file that the message links, and says what is in it. */
async function openRoom(files = {}) {
  const model = await startModel(({ body, toolResults }) => {
    const [path] = /\[\[[^[\]]*\.csv\|[^[\]]*\]\]/.exec(JSON.stringify(body.messages.at(-1))) ?? [];
    return toolResults[0] ?? (path ? { tools: [{ name: 'read_live_file', args: { path } }] } : 'Seen.');
  });
  return { model, vault: await makeVault(files, model.env) };
}

function outsideFiles() {
  const large = randomBytes(7_000_000);
  const folder = scratchFolder({
    'costs.csv': 'hotel,640',
    'dot.png': Buffer.from(PNG, 'base64'),
    'large.bin': large,
    'huge.bin': '',
  });
  truncateSync(join(folder, 'huge.bin'), 100_000_001);
  return { large, at: (name) => join(folder, name) };
}

test('say --attach saves files that the agent then reads and sees, and saves none if one is too large', async () => {
  const { vault, model } = await openRoom();
  const { at, large } = outsideFiles();
  const attach = (...names) => names.flatMap((name) => ['--attach', at(name)]);
  expect((await vault.run(['say', ...attach('costs.csv', 'huge.bin'), 'Hi'])).stderr).toMatch(/huge.bin.*UPLOAD_BYTES/);
  expect((await vault.run(['say', ...attach('none.txt'), 'Hi'])).stderr).toMatch(/none.txt is not a file/);
  expect(existsSync(join(vault.folder, UPLOADS))).toBe(false);

  const { replies } = await vault.json(['say', ...attach('costs.csv', 'dot.png', 'large.bin'), 'What is this?']);
  expect(replies[0].text).toContain('hotel,640');
  expect(JSON.stringify(model.requests[0].body)).toContain(PNG);
  expect(readFileSync(join(vault.folder, UPLOADS, 'large.bin')).equals(large)).toBe(true);
});

test('an upload gets a safe name of its own, and only members may send one', async () => {
  const { vault } = await openRoom({
    'Vaultroom/Channels/theirs/theirs.md': '---\nmembers: [assistant, "human:Kim"]\n---\n',
    'Vaultroom/Channels/old/old.md': '---\narchived: true\n---\n',
  });
  const { request } = await connectSocket(await vault.serve());
  const send = (name, more) => request('upload', { name, size: 1, data: btoa('x'), ...more });
  const names = {
    'general.md': 'general.md',
    'GENERAL.md': 'GENERAL 2.md',
    '../Chat/2027-01-01 x.md': '2027-01-01 x.md',
    '.gitattributes': 'gitattributes',
    'a#b[1]|c?.png': 'a b 1 c.png',
    'con.txt': '_con.txt',
    '..': 'Untitled',
  };
  for (const [given, name] of Object.entries(names)) expect((await send(given)).path).toBe(`${UPLOADS}/${name}`);
  const { thread } = await request('createThread', { title: 'Side' });
  expect((await send('t.txt', { channel: thread.channel })).path).toBe(`${UPLOADS}/t.txt`);

  await expect(send('a.txt', { channel: 'theirs' })).rejects.toThrow(/not in the channel/);
  await expect(send('a.txt', { channel: 'old' })).rejects.toThrow(/archived/);
  await expect(send('a.txt', { size: 100_000_001 })).rejects.toThrow(/UPLOAD_BYTES/);
  await expect(send('a.txt', { id: 'gone' })).rejects.toThrow(/cut off/);
  await send('half.txt', { size: 2 });
  expect(readdirSync(join(vault.folder, UPLOADS))).toHaveLength(8);
});

describe.skipIf(!CHROMIUM).each(['page', 'plugin'])('in the %s', (host) => {
  test('files that are dropped, pasted or picked are saved and linked in the draft', async () => {
    const { vault, model } = await openRoom();
    const { at, large } = outsideFiles();
    const bridge = await vault.serve();
    const page = host === 'page' ? await openPage(bridge.url) : (await openPlugin(vault.folder)).page;
    const draft = () => eventually(() => composer(page).inputValue());
    await composer(page).fill('Look:');

    // The browser's own drag, on the messages and not the field.
    const { x, y, width, height } = await page.locator('.vr-main').boundingBox();
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [at('costs.csv'), at('')], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await devtools.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data });
    await draft().toBe(`Look: [[${UPLOADS}/costs.csv|costs.csv]] `);
    await page.getByRole('alert').getByText('If it is a folder').waitFor();

    await composer(page).evaluate((field, png) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([Uint8Array.from(atob(png), (one) => one.charCodeAt(0))], 'image.png'));
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, PNG);
    await draft().toContain(`![[${UPLOADS}/image.png|image.png]]`);

    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Attach files').click()]);
    await chooser.setFiles([at('huge.bin'), at('large.bin')]);
    await draft().toContain('large.bin');
    expect(await page.getByRole('alert').textContent()).toMatch(/huge.bin.*UPLOAD_BYTES/);
    expect(readdirSync(join(vault.folder, UPLOADS))).toEqual(['costs.csv', 'image.png', 'large.bin']);
    expect(readFileSync(join(vault.folder, UPLOADS, 'large.bin')).equals(large)).toBe(true);

    await composer(page).press('Enter');
    await messages(page, 'agent').getByText('hotel,640').waitFor();
    expect(JSON.stringify(model.requests[0].body)).toContain(PNG);
  });
});
