// An agent's edits and suggestions in real CodeMirror, through the built plugin and bridge.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { button, CHROMIUM, composer, eventually } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { openPlugin } from '../support/obsidian.ts';

const PATH = 'Vaultroom/Channels/general/Lisbon.md';
const TEXT = '# Lisbon\nThe hotel costs 400 euros.\na\nb\nc\nd\ne\nf\ng\nh\nWe fly on Friday.\nNotes:';

async function open(onDisk = TEXT) {
  const vault = await makeVault({ [PATH]: onDisk });
  const client = await connectSocket(await vault.serve());
  const { page } = await openPlugin(vault.folder);
  await composer(page).waitFor();
  await page.evaluate((given) => window.openEditor(...given), [PATH, TEXT]);
  return {
    page,
    vault,
    read: () => readFileSync(`${vault.folder}/${PATH}`, 'utf8'),
    shown: (pane = -1) => page.evaluate((pane) => window.panes.at(pane).view.state.doc.toString(), pane),
    marks: () => page.locator('.cm-content :is(del, ins)').allTextContents(),
    edit(pairs, suggest) {
      const edits = Object.entries(pairs).map(([find, replace]) => ({ find, replace }));
      return client.request('callTool', { name: 'edit_live_doc', args: { path: PATH, edits, suggest } });
    },
    /** Runs a command, and tells whether it was on offer. */
    command: (id) =>
      page.evaluate(
        (id) => window.plugin.commands__.get(id).editorCheckCallback(false, window.panes.at(-1).editor),
        id,
      ),
  };
}

describe.skipIf(!CHROMIUM)('an edit to an open note', () => {
  test.each([
    ['LF', TEXT],
    ['CRLF and a BOM', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ])('keeps unsaved typing, the cursor and the undo history, in a file with %s', async (_, onDisk) => {
    const { page, read, shown, edit } = await open(onDisk);
    await page.keyboard.type(' bring');
    expect(await edit({ 400: '1,460', 'Notes: bring': 'To do:\nbring' })).toMatchObject({
      structured: { outcome: 'applied' },
    });
    const edited = TEXT.replace('400', '1,460').replace('Notes:', 'To do:\nbring');
    expect([await shown(), read()]).toEqual([edited, edited]);
    await page.keyboard.type(' hats');
    expect(await shown()).toBe(`${edited} hats`);
    for (const expected of [edited, `${TEXT} bring`, TEXT]) {
      await page.keyboard.press('ControlOrMeta+z');
      expect(await shown()).toBe(expected);
    }
  });

  test('goes to the file, bytes kept, when nobody has typed, however busy Obsidian is', async () => {
    const onDisk = `\ufeff${TEXT.replaceAll('\n', '\r\n')}`;
    const { page, read, edit } = await open(onDisk);
    await page.evaluate(() => (WebSocket.prototype.send = () => {}));
    await edit({ 400: '460' });
    expect(read()).toBe(onDisk.replace('400', '460'));
  });

  test('builds on the file when that is ahead of saved typing', async () => {
    const { page, vault, read, edit } = await open();
    await page.keyboard.type(' x');
    await page.evaluate(() => window.panes[0].save().then(() => window.app.vault.read(window.panes[0].file)));
    vault.write({ [PATH]: `Synced\n${TEXT} x` });
    await edit({ 400: '460' });
    expect(read()).toBe(`Synced\n${TEXT.replace('400', '460')} x`);
  });

  test('lands once in the pane that was typed in last, and loses no key typed meanwhile', async () => {
    const { page, shown, edit } = await open();
    await page.evaluate((given) => window.openEditor(...given, { isBeside: true }), [PATH, TEXT]);
    await page.keyboard.type(' ');
    const keys = 'the quick brown fox jumps over the lazy dog';
    const typing = page.keyboard.type(keys, { delay: 25 });
    let price = 400;
    for (let step = 0; step < 8; step++) if (!(await edit({ [price]: `${price + 1}` })).isError) price++;
    await typing;
    await edit({ Friday: 'Friday night' });
    const expected = `${TEXT.replace('400', price).replace('Friday', 'Friday night')} ${keys}`;
    expect([await shown(0), await shown(1), price > 400]).toEqual([expected, expected, true]);
  });

  test('is refused when the plugin does not answer, and is not made later', async () => {
    const { page, read, shown, edit } = await open();
    await page.keyboard.type(' x');
    await page.evaluate(() => (WebSocket.prototype.send = () => {}));
    expect(await edit({ 400: '460' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('did not answer'),
    });
    expect([read(), await shown()]).toEqual([TEXT, `${TEXT} x`]);
  });

  test('is dropped by a plugin that reads it after the bridge has given up', async () => {
    const { page, shown, edit } = await open();
    await page.keyboard.type(' x');
    await page.evaluate(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (frame) {
        send.call(this, frame);
        if (JSON.parse(frame).params.result?.text) for (const end = Date.now() + 3500; Date.now() < end;);
      };
    });
    expect((await edit({ 400: '460' })).isError).toBe(true);
    expect(await shown()).toBe(`${TEXT} x`);
  });
});

describe.skipIf(!CHROMIUM)('marks in the editor', () => {
  test('follow the typing, and each part has its own buttons', async () => {
    const { page, shown, marks, edit } = await open();
    await edit({ 400: '460', Friday: '<b>Sunday</b>' }, true);
    await eventually(marks).toEqual(['400', '460', 'Friday', '<b>Sunday</b>']);
    await page.keyboard.press('ControlOrMeta+Home');
    await page.keyboard.type('Draft\n');
    expect(await shown()).toBe(`Draft\n${TEXT}`);
    await button(page.locator('.cm-content'), 'Accept').first().click();
    await eventually(marks).toEqual(['Friday', '<b>Sunday</b>']);
    await page.keyboard.type('>');
    await button(page.locator('.cm-content'), 'Reject').click();
    await eventually(marks).toEqual([]);
    expect(await shown()).toBe(`Draft\n>${TEXT.replace('400', '460')}`);
  });

  test('are worked by commands, and leave a part that the person has rewritten', async () => {
    const { page, read, marks, edit, command } = await open();
    expect(await command('next-suggestion')).toBe(false);
    await edit({ 400: '460', 'Friday.\n': 'Friday.\nBook a taxi.\n' }, true);
    await eventually(marks).toEqual(['400', '460', '\nBook a taxi.']);
    expect(await command('accept-change')).toBe(false);
    await command('next-suggestion');
    await page.keyboard.type('1');
    await eventually(marks).toEqual(['\nBook a taxi.']);
    await command('next-suggestion');
    expect(await command('accept-change')).toBe(true);
    await eventually(read).toBe(TEXT.replace('400', '1400').replace('Friday.', 'Friday.\nBook a taxi.'));
    await page.evaluate(() => window.plugin.commands__.get('review-suggestions').callback());
    await page.getByRole('dialog').getByText('Conflict').waitFor();
  });
});
