// From keys in real CodeMirror, through the built plugin and bridge, to the reply in the view.
import { describe, expect, test } from 'vitest';
import { button, CHROMIUM, composer, eventually, messages } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const BUDGET = 'Vaultroom/Channels/general/Budget.md';

async function openEditor(path, text) {
  const model = await startModel(() => 'Checked.');
  const agent = '---\nid: analyst\nname: Ada\nrole: Sums\n---\n';
  const vault = await makeVault({ 'Vaultroom/Agents/analyst.md': agent, [path]: text }, model.env);
  const bridge = await vault.serve();
  const { page } = await openPlugin(vault.folder, { stored: { 'vaultroom:nodePath': '/nowhere/node' } });
  await composer(page).waitFor();
  await page.clock.install();
  await page.evaluate((given) => window.openEditor(...given), [path, text]);
  // Lists what goes to the bridge, so that a test can tell at once that nothing did.
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.reports = [];
    WebSocket.prototype.send = function (frame) {
      const { method, params } = JSON.parse(frame);
      if (method === 'typing' && (params.comments?.length || params.changes?.length)) window.reports.push(params);
      send.call(this, frame);
    };
  });
  const reportsAfter = async (milliseconds) => {
    await page.clock.runFor(milliseconds);
    return page.evaluate(() => window.reports.splice(0));
  };
  return { model, vault, bridge, page, reportsAfter };
}

describe.skipIf(!CHROMIUM)('typing in the editor', () => {
  test('sends an @-comment when it is finished, once, and shows the reply', async () => {
    const { model, page, reportsAfter } = await openEditor('Lisbon.md', 'Hotel: 400');
    await page.keyboard.type(' %% @Ada che');
    expect(await reportsAfter(60_000)).toEqual([]);
    await page.keyboard.type(' %%');
    for (let step = 0; step < 3; step++) await page.keyboard.press('ArrowLeft');
    await page.keyboard.type('ck');
    expect(await reportsAfter(15_000)).toEqual([]);
    await page.keyboard.type(' this');
    await page.keyboard.press('End');
    await messages(page, 'agent').getByText('Checked.').waitFor();
    expect(await messages(page, 'event').textContent()).toMatch(/Commented in Lisbon, at Hotel: 400.*@Ada check this/s);

    await page.keyboard.type(' and more');
    expect((await reportsAfter(15_000)).flatMap(({ comments }) => comments)).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });

  test('reports an edit once the person has stopped, without what a reload brought', async () => {
    const { model, page, reportsAfter } = await openEditor(BUDGET, '# Budget\nRent: 900');
    const prepend = (insert) =>
      page.evaluate((insert) => window.editor.dispatch({ changes: { from: 0, insert }, userEvent: 'set' }), insert);
    model.decide = () => ({ choice: 'analyst', confidence: 0.5 });
    await prepend('Synced %% @Ada one %%\n');
    expect(await reportsAfter(60_000)).toEqual([]);
    await page.keyboard.type('0');
    await prepend('Synced again\n');
    expect(await reportsAfter(6000)).toEqual([]);
    await page.keyboard.type(' a month');
    expect(await reportsAfter(6000)).toEqual([]);
    expect(await reportsAfter(5000)).toEqual([
      { path: BUDGET, comments: [], changes: [{ before: 'Rent: 900', after: 'Rent: 9000 a month' }] },
    ]);
    await messages(page, 'agent').getByText('Checked.').waitFor();
    expect(await messages(page, 'event').textContent()).toContain('+ Rent: 9000 a month');
  });

  test('keeps a comment for a bridge that is away, though its note is closed', async () => {
    const { vault, bridge, page } = await openEditor('Lisbon.md', '');
    await bridge.kill();
    await page.getByText('/nowhere/node does not run as Node').waitFor();
    await page.evaluate(() => window.editor.focus());
    await page.keyboard.type('%% @Ada check %%');
    await page.evaluate(() => window.openEditor('Vaultroom/Agents/analyst.md', ''));
    await vault.serve();
    await messages(page, 'agent').getByText('Checked.').waitFor();

    await page.evaluate(() => window.editor.focus());
    await page.keyboard.type('%% @Ada check %%');
    await eventually(() => page.evaluate(() => window.seen.notices)).toEqual([
      expect.stringContaining('Ada did not get your comment'),
    ]);
  });

  test('offers a pasted comment, which one click has answered', async () => {
    const { model, vault, page, reportsAfter } = await openEditor('Clip.md', '');
    const clipped = 'Hotel: 400 %% @Ada check this %%';
    await page.evaluate((text) => navigator.clipboard.writeText(text), clipped);
    await page.keyboard.press('ControlOrMeta+V');
    expect(await reportsAfter(11_000)).toMatchObject([{ comments: [], changes: [{ after: clipped }] }]);
    vault.write({ 'Clip.md': clipped });
    await button(page, 'Ask Ada').waitFor();
    expect(model.requests).toEqual([]);
    await button(page, 'Ask Ada').click();
    await messages(page, 'agent').getByText('Checked.').waitFor();
    expect(await button(page, 'Ask Ada').count()).toBe(0);
  });
});
