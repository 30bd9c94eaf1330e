import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, eventually, messages, openPage } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';
import { programsIn, scriptedHarness } from '../support/harness-programs.ts';
import { openPlugin } from '../support/obsidian.ts';

const ASSISTANT = 'Vaultroom/Agents/assistant.md';

describe.skipIf(!CHROMIUM || process.platform === 'win32')('harnesses in the view', () => {
  test('the first run tests a subscription, guides a sign-in, and leads to an answer', async () => {
    let isSignedIn = false;
    const refusal = { error: { code: -32000, message: 'Authentication required' } };
    const harness = await scriptedHarness(() => (isSignedIn ? 'Mostly trips.' : refusal), ['opencode']);
    programsIn(['claude', 'npx'], undefined, harness.folder);
    const vault = await makeVault({}, { ...harness.env, VAULTROOM_FIRST_RUN: '' });
    await vault.serve();
    const { page } = await openPlugin(vault.folder);

    await page.getByRole('radio', { name: /subscription/ }).check();
    await page.getByText(/npx -y @agentclientprotocol\/claude-agent-acp/).waitFor();
    await page.getByText(/about \d+ MB/).waitFor();
    await page.getByLabel('Program', { exact: true }).selectOption('opencode');
    await button(page, 'Turn on and test').click();
    expect(await page.getByRole('alert').innerText()).toMatch(/auth login/);
    expect((await vault.json(['harness'])).default).toBe('pi');
    expect(await violations(page, '.vr-setup')).toEqual([]);

    isSignedIn = true;
    await button(page, 'Turn on and test').click();
    await button(page, 'Continue').click();
    await page.getByText('Answers come from opencode').waitFor();
    await button(page, 'Ask').click();
    await messages(page, 'agent').getByText('Mostly trips.').waitFor();
    expect(await button(page, 'Add a model').count()).toBe(0);
  });

  test('a notice turns its harness on, after showing the command, and retries', async () => {
    const harness = await scriptedHarness(() => 'Here now.', ['opencode']);
    const vault = await makeVault({ [ASSISTANT]: '---\nname: Assistant\nharness: opencode\n---\n' }, harness.env);
    const page = await openPage((await vault.serve()).url);
    await ask(page, 'Hello');
    await button(messages(page, 'notice'), 'Turn on').click();
    await page
      .getByRole('dialog')
      .getByText(/opencode acp$/)
      .waitFor();
    expect(harness.asked).toEqual([]);
    await button(page, 'Turn on and retry').click();
    await messages(page, 'agent').getByText('Here now.').waitFor();
    expect(await button(page, 'Add a model').count()).toBe(0);
  });

  test("Settings turns one on, adds another, and sets an agent's harness and model", async () => {
    const harness = await scriptedHarness(() => 'OK', ['opencode']);
    const vault = await makeVault({}, harness.env);
    await vault.serve();
    const { page } = await openPlugin(vault.folder, { scripts: ['settings-window.ts'] });
    await page.evaluate(() => window.openSettings());
    const [tab, modal] = [page.locator('#settings'), page.locator('.modal')];
    const field = (name) => tab.getByLabel(name, { exact: true });

    await button(tab, 'Harnesses').click();
    await button(tab, 'Turn on').click();
    await modal.getByText(/opencode acp/).waitFor();
    await button(modal, 'Turn on').click();
    await button(tab, 'Test').click();
    await tab.getByText(/opencode answered in/).waitFor();
    await button(tab, 'Add').click();
    await modal.getByLabel('Id').fill('mine');
    await modal.getByLabel('Command').fill(harness.command.map((word) => `"${word}"`).join(' '));
    await button(modal, 'Add').click();
    await field('Default harness').selectOption('mine');
    await eventually(async () => (await vault.json(['harness'])).default).toBe('mine');

    await button(tab, 'Back').click();
    await button(tab, 'Assistant').click();
    await field('Harness').selectOption('opencode');
    await eventually(() => readFiles(vault.folder)[ASSISTANT]).toContain('harness: opencode');
    await field('Model').fill('xai/grok');
    await field('Model').press('Enter');
    await eventually(() => readFiles(vault.folder)[ASSISTANT]).toContain('model: xai/grok');
  });
});
