import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ask, CHROMIUM, composer, eventually } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { openPlugin } from '../support/obsidian.ts';

const GENERAL = 'Vaultroom/Channels/general';
const [PLAN, BUDGET, MAP] = ['Plan', 'Budget', 'Map'].map((name) => `${GENERAL}/${name}.md`);
const FILES = {
  ...{ [PLAN]: 'Plan', [BUDGET]: 'Budget', [MAP]: 'Map', [`${GENERAL}/run.sh`]: 'echo' },
  'Lisbon.md': 'Lisbon',
  'Private/Salary.md': '9000',
  '.obsidian/app.json': '{"userIgnoreFilters": ["Private/"]}',
};

async function start() {
  const vault = await makeVault(FILES);
  const { request } = await connectSocket(await vault.serve());
  const listing = async () => (await request('tools')).tools.find(({ name }) => name === 'arrange_windows');
  expect(await listing()).toBeUndefined();
  const { page, unload } = await openPlugin(vault.folder, { scripts: ['editor-window.ts'] });
  await composer(page).waitFor();
  await page.evaluate(() => window.useTabs());
  const arrange = async (action, path) => {
    const { text } = await request('callTool', { name: 'arrange_windows', args: { action, path } });
    return text.replaceAll(`${GENERAL}/`, '').replace('Done. Now:\n', '');
  };
  const addTab = (...given) => page.evaluate((given) => void window.addTab(...given), given);
  return { vault, page, unload, listing, arrange, addTab };
}

describe.skipIf(!CHROMIUM)('arrange_windows', () => {
  test('is offered while a plugin is attached, and knows only the tabs of the channel’s objects', async () => {
    const { unload, listing, arrange, addTab } = await start();
    const { name, description, input } = await listing();
    expect(JSON.stringify({ name, description, parameters: input }).length).toBeLessThanOrEqual(320);
    await addTab(BUDGET, { isDeferred: true });
    await addTab(PLAN, { type: 'backlink', parent: 'rightSplit' });
    for (const path of ['Lisbon.md', 'Private/Salary.md']) await addTab(path);
    expect(await arrange('list')).toBe('Budget.md: minimised');
    expect(await arrange('close', 'Lisbon')).toContain("not one of this channel's files");
    expect(await arrange('close', 'Private/Salary.md')).toBe(
      (await arrange('close', 'Private/None.md')).replace('None', 'Salary'),
    );
    expect(await arrange('open', 'run.sh')).toContain('no view');
    expect(await arrange('front', 'Plan')).toBe('Plan.md is not open.');
    expect(await arrange('front')).toContain('path:');
    await unload();
    await eventually(listing).toBeUndefined();
  });

  test('opens, fronts, minimises, maximises and restores, and leaves the focus where it was', async () => {
    const { page, arrange, addTab } = await start();
    const folded = () =>
      page.evaluate(() => ['left', 'right'].map((side) => window.app.workspace[`${side}Split`].collapsed));
    await Promise.all([arrange('open', 'Plan'), arrange('open', '[[Plan]]')]);
    expect(await arrange('minimise', 'Plan')).toContain('alone in its pane');
    expect(await arrange('open', 'Budget')).toBe('Plan.md: minimised\nBudget.md: shown');
    expect(await arrange('minimise', 'Budget')).toBe('Plan.md: shown\nBudget.md: minimised');
    expect(await arrange('maximise', 'Budget')).toBe('Plan.md: minimised\nBudget.md: maximised');
    expect(await folded()).toEqual([true, true]);
    expect(await arrange('restore', 'Budget')).toBe('Plan.md: minimised\nBudget.md: shown');
    expect(await folded()).toEqual([true, false]);
    expect(await arrange('front', 'Plan')).toBe('Plan.md: shown\nBudget.md: minimised');
    expect(await composer(page).evaluate((box) => box === document.activeElement)).toBe(true);

    await page.evaluate((path) => {
      const screen = { availWidth: 1920, availHeight: 1080 };
      const resizeTo = (outerWidth, outerHeight) => Object.assign(window.popOut, { outerWidth, outerHeight });
      window.popOut = { screen, outerWidth: 600, outerHeight: 400, moveTo() {}, resizeTo };
      window.addTab(path, { parent: 'popOut', win: window.popOut });
    }, MAP);
    expect(await arrange('maximise', 'Map')).toContain('Map.md: maximised, in a pop-out');
    expect([await page.evaluate(() => window.popOut.outerWidth), await folded()]).toEqual([1920, [true, false]]);
    await arrange('restore', 'Map');
    expect(await page.evaluate(() => window.popOut.outerWidth)).toBe(600);
    await addTab(PLAN, { parent: 'rightSplit' });
    expect(await arrange('minimise', 'Plan')).not.toContain('Plan.md: shown');
  });

  test('saves before it closes, and leaves a pinned tab and one that cannot be saved', async () => {
    const { vault, page, arrange, addTab } = await start();
    await addTab(PLAN, { unsaved: 'Plan, and more' });
    await addTab(BUDGET, { pinned: true });
    await addTab(MAP);
    await page.evaluate(() => void (window.leaves[2].view.save = () => Promise.reject(new Error('The disk is full.'))));
    expect(await arrange('close', 'Map')).toBe('The disk is full.');
    expect(await arrange('close', 'Budget')).toContain('pinned');
    expect(await arrange('close', 'Plan')).toBe('Budget.md: minimised\nMap.md: shown');
    expect(readFileSync(join(vault.folder, PLAN), 'utf8')).toBe('Plan, and more');
  });

  test('moves nothing while a person types in the composer or a note', async () => {
    const { page, arrange } = await start();
    let now = Date.now();
    await page.clock.setFixedTime(now - 3_600_000);
    const wait = (milliseconds) => page.clock.setFixedTime((now += milliseconds) - 3_600_000);
    await composer(page).pressSequentially('Open');
    await wait(20_000);
    expect(await arrange('open', 'Plan')).toContain('is typing');
    await ask(page, 'Open the plan');
    expect(await arrange('open', 'Plan')).toBe('Plan.md: shown');

    await page.evaluate(() => window.openEditor('Lisbon.md', 'Lisbon'));
    await page.keyboard.press('Backspace');
    for (const action of ['close', 'minimise', 'maximise', 'restore', 'front'])
      expect(await arrange(action, 'Plan')).toContain('is typing');
    expect(await arrange('list')).toBe('Plan.md: shown');
    await wait(6000);
    expect(await arrange('close', 'Plan')).toContain('None of');
  });
});
