import { browser, expect } from '@wdio/globals';
import { obsidianPage } from 'wdio-obsidian-service';
import { composer, GENERAL, isInTranscript, say, shows } from '../chat.mjs';

const REPLY = 'article[data-kind="agent"]';
const call = (tool, args) => say(`call ${tool} ${JSON.stringify(args)}`);

/** Opens a note with the cursor at its end. */
async function edit(path) {
  await obsidianPage.openFile(path);
  await browser.executeObsidian(({ app }) => {
    const { editor } = app.workspace.activeEditor;
    editor.focus();
    editor.setCursor(editor.offsetToPos(editor.getValue().length));
  });
}

describe('on a desktop', () => {
  it('loads, and starts its bridge', async () => {
    expect(await browser.executeObsidian(({ plugins }) => Boolean(plugins.vaultroom))).toBe(true);
    await shows('.status-bar', 'Vaultroom: ready');
  });

  it('gives a first answer, which the vault has', async () => {
    await browser.executeObsidianCommand('vaultroom:open-chat');
    // The first run says what agents can read before it lets a message through.
    const proceed = browser.$('.vaultroom button.mod-cta');
    await browser.waitUntil(async () => {
      if (await composer().isDisplayed()) return true;
      if (await proceed.isClickable()) await proceed.click();
      return false;
    });
    await say('Hello');
    await shows(REPLY, 'Hello from loopback.');
    await isInTranscript('Hello from loopback.');
  });

  it('merges an agent’s edit with typing, and loses no key', async () => {
    const path = `${GENERAL}/Budget.md`;
    await call('edit_live_doc', { path, edits: [{ find: '900', replace: '950' }] });
    await edit(path);
    const typed = ' the quick brown fox jumps over the lazy dog';
    for (const key of typed) {
      await browser.keys(key);
      await browser.pause(200);
    }
    await browser.waitUntil(async () => (await obsidianPage.read(path)) === `Rent is 950.\n\nNotes:${typed}`);
    await expect(browser.$('.notice*=modified externally')).not.toExist();
  });

  it('shows a comment and its answer as a card in Live Preview', async () => {
    await edit(`${GENERAL}/Rent.md`);
    await browser.executeObsidianCommand('vaultroom:add-comment');
    await browser.$('.vr-comment textarea').addValue('@assistant is this right?');
    await browser.keys('Enter');
    await shows('.vr-comment', 'Hello from loopback.');
    await expect(browser.$('.vr-comment-quote')).toHaveText('Notes:');
  });

  it('lets an agent open, maximise and restore a tab', async () => {
    const path = `${GENERAL}/Plan.md`;
    await call('arrange_windows', { action: 'open', path });
    await shows(REPLY, 'Plan.md: shown');
    await expect(composer()).toBeFocused();
    await call('arrange_windows', { action: 'maximise', path });
    await isInTranscript('Plan.md: maximised');
    await browser.executeObsidianCommand('vaultroom:open-chat');
    await call('arrange_windows', { action: 'restore', path });
    await browser.waitUntil(() => browser.executeObsidian(({ app }) => !app.workspace.leftSplit.collapsed));
  });

  it('draws its settings tab', async () => {
    // Obsidian has no public way to open a plugin's settings.
    await browser.executeObsidian(({ app }) => {
      app.setting.open();
      app.setting.openTabById('vaultroom');
    });
    const text = () => browser.executeObsidian(({ app }) => app.setting.activeTab.containerEl.textContent);
    await browser.waitUntil(async () => (await text()).includes('Agents'));
    await browser.executeObsidian(({ app }) => app.setting.close());
  });

  it('answers in a pop-out window', async () => {
    const main = await browser.getWindowHandle();
    const before = await browser.getWindowHandles();
    await browser.executeObsidianCommand('vaultroom:open-chat-in-window');
    const opened = await browser.waitUntil(async () =>
      (await browser.getWindowHandles()).find((one) => !before.includes(one)),
    );
    await browser.switchToWindow(opened);
    await call('search_room', { query: 'lazy dog' });
    await shows(REPLY, 'brown fox');
    await browser.switchToWindow(main);
  });
});
