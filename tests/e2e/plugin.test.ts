import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ask, button, CHROMIUM, composer, eventually, messages, transcript } from '../support/browser.ts';
import { BRIDGE, makeVault, NODE } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const LISBON = { 'Trips/Lisbon.md': '# Lisbon\n\n## Costs\n\nThe trip cost €1,240.\n' };
const NO_NODE = { 'vaultroom:nodePath': '/nowhere/node' };

describe.skipIf(!CHROMIUM)('the built plugin', () => {
  test('attaches to a running bridge, opens a cited note, and leaves that bridge alone on unload', async () => {
    const model = await startModel(() => '€1,240, says [[Trips/Lisbon#Costs|Lisbon]].');
    const vault = await makeVault(LISBON, model.env);
    const bridge = await vault.serve();
    const throughLink = join(scratchFolder(), 'link');
    symlinkSync(vault.folder, throughLink);
    const { page, children, calls, ready, unload, status } = await openPlugin(throughLink, { isReady: false });
    expect(calls).toEqual([]);

    await ready();
    await ask(page, 'What did Lisbon cost?');
    await messages(page, 'agent').getByRole('link', { name: 'Lisbon' }).click();
    expect(transcript(vault.folder)).toContain('> €1,240, says [[Trips/Lisbon#Costs|Lisbon]].');
    expect(await page.evaluate(() => window.seen.opened)).toEqual([['Trips/Lisbon.md#Costs', false]]);
    expect(await status()).toBe('Vaultroom: ready');

    await ask(page, 'Compare [[No such note]]');
    await page.getByRole('link', { name: 'No such note' }).click();
    expect(await page.evaluate(() => window.seen)).toMatchObject({
      opened: { length: 1 },
      notices: ['There is no note “No such note” in this vault.'],
    });

    await unload();
    expect(children).toEqual([]);
    expect((await vault.json(['say', 'Still there?'])).replies).toHaveLength(1);
    expect(bridge.child.exitCode).toBeNull();
  });

  test('starts its own bridge from outside the vault, restarts it from a sound file, and ends it on unload', async () => {
    const model = await startModel(({ toolResults }) =>
      toolResults.length
        ? `Found: ${/€[\d,]+/.exec(toolResults[0])}`
        : { tools: [{ name: 'search_room', args: { query: 'Lisbon trip cost' } }] },
    );
    const vault = await makeVault(LISBON);
    const { page, children, unload } = await openPlugin(vault.folder, { env: model.env });
    await ask(page, 'What did Lisbon cost?');
    await messages(page, 'agent').getByText('Found: €1,240').waitFor();
    expect(transcript(vault.folder)).toContain('> Found: €1,240');

    const file = children[0].spawnargs[1];
    expect(file.startsWith(vault.folder)).toBe(false);
    writeFileSync(file, 'process.exit(9)');
    children[0].kill('SIGKILL');
    await page.getByText('The bridge stopped.').waitFor();
    await page.getByRole('status').waitFor({ state: 'hidden' });
    expect(readFileSync(file).equals(readFileSync(BRIDGE))).toBe(true);
    await ask(page, 'And again?');
    await eventually(() => messages(page, 'agent').count()).toBe(2);

    await unload();
    expect(await children[1].done).toEqual([0, null]);
    expect(children).toHaveLength(2);
  });

  test('starts nothing in a vault with no room until the person asks for one', async () => {
    const folder = scratchFolder({ ...LISBON, 'Projects/Vaultroom.md': 'My own note about it.' });
    const { page, calls, status } = await openPlugin(folder);
    await button(page, 'Create the folder').waitFor();
    expect(calls).toEqual([]);
    expect(await status()).toBe('Vaultroom: not set up');

    await button(page, 'Create the folder').click();
    await ask(page, 'Lisbon trip cost');
    await messages(page, 'agent')
      .getByRole('link', { name: /Lisbon/ })
      .first()
      .waitFor();
    expect(transcript(folder)).toContain('Trips/Lisbon');
    expect(existsSync(join(folder, '.obsidian/plugins'))).toBe(false);
  });

  test('names a wrong Node path, and starts once the setting is corrected', async () => {
    const vault = await makeVault();
    const { page } = await openPlugin(vault.folder, { stored: NO_NODE });
    await page.getByText('/nowhere/node does not run as Node').waitFor();

    await page.evaluate((node) => {
      const [tab] = window.plugin.settingTabs__;
      return tab.setControlValue('nodePath', node);
    }, NODE);
    await button(page, 'Try again').click();
    await composer(page).waitFor();
    expect(await page.evaluate(() => window.plugin.loadData())).toEqual({});
  });

  test('in Flatpak, gives the command to run, attaches once it runs, and tells of another version', async () => {
    const vault = await makeVault();
    const options = { stored: NO_NODE, env: { FLATPAK_ID: 'md.obsidian.Obsidian' }, manifest: { version: '99.0.0' } };
    const { page, calls } = await openPlugin(vault.folder, options);
    const advice = await page.getByText(/runs in Flatpak/).textContent();
    expect(advice).toMatch(/^node \S+\.mjs serve --vault /m);

    await vault.serve();
    await page.getByText(/and this plugin is 99\.0\.0/).waitFor();
    expect(calls).not.toContain('kill');
  });

  test('shows why the bridge would not start', async () => {
    const settings = '---\nformat: 1\n---\n';
    const folder = scratchFolder({ 'One/Vaultroom.md': settings, 'Two/Vaultroom.md': settings });
    const { page, children, status } = await openPlugin(folder);
    await page.getByText(/Both One and Two hold/).waitFor();
    expect(await status()).toBe('Vaultroom: stopped');
    expect(children).toHaveLength(1);
  });
});
