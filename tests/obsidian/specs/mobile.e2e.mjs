import { browser, expect } from '@wdio/globals';
import { isInTranscript, say, shows } from '../chat.mjs';

describe('under mobile emulation', () => {
  it('loads, and writes a message to the vault with no bridge', async () => {
    const loaded = await browser.executeObsidian(({ obsidian, plugins }) => [
      obsidian.Platform.isMobile,
      Boolean(plugins.vaultroom),
    ]);
    expect(loaded).toEqual([true, true]);
    await browser.executeObsidianCommand('vaultroom:open-chat');
    await shows('.vaultroom', 'Your computer answers after a sync');
    await say('From the train');
    await isInTranscript('From the train');
    await expect(browser.$('article[data-kind="agent"]')).not.toExist();
  });
});
