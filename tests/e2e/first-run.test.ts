import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, composer, eventually, messages, newPage } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { git } from '../support/git.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const FIRST_RUN = { VAULTROOM_FIRST_RUN: '' };
const NOTES = {
  'Trips/Lisbon.md': '# Lisbon\n\nThe trip cost €1,240.\n',
  'Diary/May.md': 'The Lisbon trip cost me a friendship.\n',
  'Work/Reviews/Sam.md': 'Sam minded the Lisbon trip cost.\n',
  'Work/Plan.md': 'A plan.\n',
  'CLAUDE.md': 'Always answer in one sentence.\n',
  '.claude/skills/weekly/SKILL.md': '---\ndescription: The weekly review\n---\nList the open tasks.\n',
};

const heading = (page, name) => page.getByRole('heading', { name }).waitFor();
const command = (page, id) => page.evaluate((id) => window.plugin.commands__.get(id).callback(), id);

const expectAccessible = async (page) => expect(await violations(page, '.vr-setup')).toEqual([]);

describe.skipIf(!CHROMIUM)('the first run', () => {
  test('leads from a vault with no room to a first answer, and leaves no key for git', async () => {
    const model = await startModel(({ headers, system, toolResults }) => {
      if (!/^Bearer right-/.test(headers.authorization)) return { status: 401, error: 'Invalid API key' };
      if (system.startsWith('This is a test')) return 'OK';
      if (toolResults.length === 0) return { tools: [{ name: 'search_room', args: { query: 'Lisbon trip cost' } }] };
      return `It cost ${/€[\d,]+/.exec(toolResults[0])}`;
    });
    model.ids = ['small', 'large'];
    const folder = scratchFolder(NOTES);
    git(folder, 'init', '-q');
    const device = scratchFolder();
    const { page } = await openPlugin(folder, { env: { ...FIRST_RUN, VAULTROOM_HOME: device } });
    await button(page, 'Create the folder').click();

    await page.getByRole('radio', { name: /local server/ }).check();
    await page.getByLabel('Address').fill(model.url);
    await page.getByLabel('API key').fill('wrong-secret-1');
    await page.getByText('The server lists 2 models.').waitFor();
    await page.getByRole('combobox', { name: 'Model' }).selectOption('large');
    await button(page, 'Test and continue').click();
    expect(await page.getByRole('alert').innerText()).toMatch(/refused the key.*enter it here/);
    expect(await page.evaluate(() => window.app.secretStorage.listSecrets())).toEqual([]);
    await expectAccessible(page);
    await page.getByLabel('API key').fill('right-secret-1');
    await page.keyboard.press('Enter');

    await page.getByText('Agents can read 5 files.').waitFor();
    await page.getByRole('checkbox', { name: 'Diary 1 file' }).check();
    await page.getByLabel('Another folder or note').fill('Work/Revews');
    await button(page, 'Continue').click();
    expect(await page.getByRole('alert').innerText()).toMatch(/no folder or note "Work\/Revews"/);
    await page.getByLabel('Another folder or note').fill('work/reviews/');
    await page.keyboard.press('Enter');
    await page.getByText('Agents can read 3 of 5 files.').waitFor();
    await expectAccessible(page);
    await button(page, 'Continue').click();

    await heading(page, 'Bring your instructions');
    await expectAccessible(page);
    await button(page, 'Copy and continue').click();
    await page.getByLabel('Your question').fill('What did Lisbon cost?');
    await expectAccessible(page);
    expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('Lisbon');
    await button(page, 'Ask').click();

    await messages(page, 'agent').getByText('It cost €1,240').waitFor();
    const { system, body } = model.requests.at(-1);
    expect(system).toContain('Always answer in one sentence.');
    expect(body.model).toBe('large');
    expect(JSON.stringify(body)).not.toMatch(/friendship|Sam minded/);
    expect(await composer(page).evaluate((box) => box === document.activeElement)).toBe(true);
    expect(await page.evaluate(() => window.app.secretStorage.getSecret('vaultroom-local'))).toBe('right-secret-1');

    await page.evaluate(() => window.app.secretStorage.setSecret('vaultroom-local', 'right-secret-2'));
    const keys = readdirSync(device, { recursive: true }).find((path) => path.endsWith('keys.json'));
    await eventually(() => readFileSync(join(device, keys), 'utf8')).toContain('right-secret-2');
    await ask(page, 'And again?');
    await eventually(() => messages(page, 'agent').count()).toBe(2);
    expect(model.requests.at(-1).headers.authorization).toBe('Bearer right-secret-2');

    git(folder, 'add', '-A');
    const staged = git(folder, 'diff', '--cached');
    expect(staged).toContain('+model: local/large');
    expect(staged).toContain('Vaultroom/Skills/weekly/SKILL.md');
    expect(staged).not.toMatch(/-secret-\d|127\.0\.0\.1/);
    expect(await page.evaluate(() => window.plugin.loadData())).toEqual({});

    await command(page, 'set-up');
    await page.getByText('Step 1 of 3').waitFor();
    await button(page, 'Close').click();
    await composer(page).waitFor();
  });

  test('asks a second device only for its key, which may be a secret that Obsidian has', async () => {
    const model = await startModel();
    const vault = await makeVault({
      'Vaultroom/Vaultroom.md': '---\nformat: 1\nmodel: groq/openai/gpt-oss-20b\n---\n',
    });
    await vault.json(['say', 'Hello from the first device'], { env: model.env });
    const { page, ready } = await openPlugin(vault.folder, {
      env: { ...FIRST_RUN, VAULTROOM_HOME: scratchFolder() },
      isReady: false,
    });
    await page.evaluate(() => window.app.secretStorage.setSecret('my-groq', 'key-from-keychain'));
    await ready();
    await heading(page, 'Connect this device');
    await page.getByLabel('Secret').selectOption('my-groq');
    await page.getByText('Use a gateway').click();
    await page.getByLabel('Address').fill(model.url);
    await expectAccessible(page);
    await button(page, 'Test and continue').click();
    await ask(page, 'Hello from the second');
    await eventually(() => messages(page, 'agent').count()).toBe(2);
    expect(model.requests.at(-1).headers.authorization).toBe('Bearer key-from-keychain');
    expect(await page.evaluate(() => window.app.secretStorage.listSecrets())).toEqual(['my-groq']);

    await page.evaluate(() => window.app.secretStorage.setSecret('my-groq', 'two words'));
    await eventually(() => page.evaluate(() => window.seen.notices)).toEqual([
      expect.stringMatching(/keeps the old key of the secret “my-groq”. The key holds a space/),
    ]);
    await composer(page).fill('/model');
    await composer(page).press('Enter');
    await page.getByRole('option', { name: 'Groq (set up)' }).waitFor({ state: 'attached' });
    await button(page, 'Test').click();
    await page.getByText(/^The model answered in/).waitFor();
    expect(model.requests.at(-1).headers.authorization).toBe('Bearer key-from-keychain');
  });

  test('can be skipped on the page, and then stays away', async () => {
    const { url } = await (await makeVault({}, FIRST_RUN)).serve();
    const page = await newPage();
    await page.goto(url);
    await button(page, 'Skip').click();
    await button(page, 'Continue').click();
    await heading(page, 'Ask your first question');
    await button(page, 'Skip').click();
    await composer(page).waitFor();
    await page.reload();
    await composer(page).waitFor();
  });
});

describe.skipIf(!CHROMIUM)('work in the background', () => {
  test('shows in the status bar, and ends in a notice that leads to it', async () => {
    const held = Promise.withResolvers();
    const edit = { name: 'edit_live_doc', args: { path: 'Work/Plan.md', edits: [{ find: 'A', replace: 'The' }] } };
    const model = await startModel(({ toolResults }) =>
      toolResults.length === 0 ? { tools: [edit] } : held.promise.then(() => 'I have <b>suggested</b> it.'),
    );
    const vault = await makeVault({ ...NOTES, 'Vaultroom/Channels/work/work.md': 'Work.' }, model.env);
    await vault.serve();
    const { page } = await openPlugin(vault.folder, { scripts: ['status-window.ts'] });
    await composer(page).waitFor();
    await page.evaluate(() => window.drawStatusBar());
    const items = page.locator('.status-bar').getByRole('button');
    const notices = page.locator('.notice');

    const said = vault.json(['say', '--channel', 'work', 'Mend the plan']);
    await eventually(() => items.allInnerTexts()).toEqual(['Vaultroom: ready', 'Assistant is working', '1 suggestion']);
    held.resolve();
    await said;
    await eventually(() => items.allInnerTexts()).toEqual(['Vaultroom: ready', '1 suggestion']);
    await notices.getByRole('button', { name: 'Assistant replied in #work I have <b>suggested</b> it.' }).click();
    await messages(page, 'person').getByText('Mend the plan').waitFor();

    model.respond = () => ({ status: 402, error: 'Insufficient credit' });
    await ask(page, 'On screen');
    await messages(page, 'notice').waitFor();
    expect(await notices.count()).toBe(0);

    await page.locator('.workspace-leaf-content').evaluate((leaf) => leaf.hide());
    await vault.run(['say', '--channel', 'work', 'Behind another tab']);
    await notices.getByText('Assistant could not answer in #work').waitFor();
    await page.locator('.workspace-leaf-content').evaluate((leaf) => leaf.show());

    await items.last().press('Enter');
    await page.getByRole('dialog').getByRole('link', { name: 'Plan' }).waitFor();
  });
});
