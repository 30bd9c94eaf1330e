// Comments in real CodeMirror, through the built plugin and bridge.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, composer, eventually, messages } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const BUDGET = 'Vaultroom/Channels/general/Budget.md';
const ADAS = '%% Ada (agent, 2027-01-04 14:02) on “is 900”: The lease says 950. %%';
const NOTE = `Rent is 900 ${ADAS} a month.\nFood is 300. %% private %%\n`;

async function open(path, text, { respond = () => 'Checked.', hasBridge = true } = {}) {
  const model = await startModel(respond);
  const agent = '---\nid: analyst\nname: Ada\nrole: Sums\n---\n';
  const vault = await makeVault({ 'Vaultroom/Agents/analyst.md': agent, [path]: text }, model.env);
  if (hasBridge) await vault.serve();
  const stored = { 'vaultroom:nodePath': '/nowhere/node' };
  const { page } = await openPlugin(vault.folder, { stored, scripts: ['editor-window.ts'], isReady: hasBridge });
  if (hasBridge) await composer(page).waitFor();
  await page.evaluate((given) => window.openLivePreview(...given), [path, text]);
  return {
    ...{ model, page },
    card: (name) => page.getByRole('group', { name }),
    saved: () => readFileSync(join(vault.folder, path), 'utf8'),
    doc: async () => (await page.evaluate(() => window.editor.state.doc.toString())).replace(/, [\d :-]{16}\)/g, ')'),
    run: (id) =>
      page.evaluate((id) => window.plugin.commands__.get(id).editorCheckCallback(false, window.panes[0].editor), id),
    select: (words) =>
      page.evaluate((words) => {
        const anchor = window.editor.state.doc.toString().indexOf(words);
        window.editor.dispatch({ selection: { anchor, head: anchor + words.length } });
      }, words),
  };
}

describe.skipIf(!CHROMIUM)('comments in the editor', () => {
  test('a thread is a card at its quote, but for Source mode and a cursor in it', async () => {
    const { page, card, select } = await open('Rent.md', NOTE, { hasBridge: false });
    const lines = () => page.locator('.cm-line').allTextContents();
    expect(await card('Comment on “is 900”').textContent()).toMatch(/Ada.*The lease says 950\./);
    expect(await page.locator('.vr-comment-quote').allTextContents()).toEqual(['is 900']);
    expect(await lines()).toEqual(['Rent is 900 a month.', 'Food is 300. %% private %%', '']);
    expect(await violations(page, '.vr-comment')).toEqual([]);

    await select('lease');
    expect([(await lines())[0], await card().count()]).toEqual([NOTE.split('\n')[0], 0]);
    await page.keyboard.type('contract');
    await select('Food');
    await card().getByText('The contract says').waitFor();
    await page.evaluate(() => window.setLivePreview(false));
    expect([(await lines())[0], await card().count()]).toEqual([expect.stringContaining('%% Ada'), 0]);
  });

  test('the keyboard alone comments, replies, resolves, reopens and deletes, with no bridge', async () => {
    const text = '# Costs\nRent is [[Flat|900]] a month';
    const { page, card, doc, run, select } = await open('Rent.md', text, { hasBridge: false });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const risky = 'Is <img src=x> %% or <% tp %> right?';
    await select('is [[Fl');
    await run('add-comment');
    await page.keyboard.type(`${risky}\n`);
    expect(await card().locator('.vr-comment-text').textContent()).toBe(risky);
    expect(await doc()).toMatch(
      /^# Costs\nRent is \[\[Flat\|900\]\] %% Me \(person\) on “is \[\[Fl”: Is .* %% a month$/,
    );
    expect(await doc()).not.toContain('<%');

    await run('next-comment');
    await press('Tab', 'Tab', 'Tab');
    await page.keyboard.type('Yes\n');
    await press('Shift+Tab', 'Shift+Tab', 'Enter');
    expect(await doc()).toContain('%% Me (person) replies: Yes %% %% Me (person) resolves %% a month');
    expect(
      await card(/^Resolved/)
        .getByText('Yes')
        .count(),
    ).toBe(0);
    await press('Tab', 'Tab', 'Enter');
    await card(/^Comment/)
      .getByText('reopened it')
      .waitFor();
    await press('Tab', 'Tab', 'Enter');
    expect(await doc()).toBe(text);
    await press('ControlOrMeta+Z');
    expect(await doc()).toContain('reopens %%');

    await select('Costs');
    await run('add-comment');
    await page.keyboard.type('Kept');
    await press('Escape');
    await run('add-comment');
    await press('Enter');
    expect(await doc()).toMatch(/^# Costs\n%% Me \(person\) on “# Costs”: Kept %%\nRent/);
  });

  test('a comment that has no place says why, and keeps its words', async () => {
    const { page, card, doc, run } = await open('Rent.md', '%% open\nRent', { hasBridge: false });
    await run('add-comment');
    await page.keyboard.type('Why?\n');
    expect(await card().getByRole('alert').textContent()).toContain('not closed');
    expect([await card().getByRole('textbox').inputValue(), await doc()]).toEqual(['Why?', '%% open\nRent']);
  });

  test('a reply in an agent’s thread is answered there, while the next is being written', async () => {
    const { model, page, card, saved } = await open(BUDGET, NOTE);
    const box = card().getByRole('textbox');
    await box.fill('Which lease?');
    await box.press('Enter');
    await page.keyboard.type('And');
    await card().getByText('Checked.').waitFor();
    await page.keyboard.type(' so');
    expect(await box.inputValue()).toBe('And so');
    expect(model.requests[0].prompt).toMatch(/The lease says 950.*Which lease\?/s);
    await button(messages(page, 'agent'), 'Undo').click();
    await eventually(saved).toMatch(/Which lease\? %% a month/);
    expect(model.requests).toHaveLength(1);
  });

  test('where the agent may not write, its answer to a mention is a suggestion, made once', async () => {
    const reply = { name: 'comment_live_doc', args: { path: 'Rent.md', id: 'again', text: 'Twice.' } };
    const respond = ({ prompt, toolResults }) =>
      prompt.includes('again') && toolResults.length === 0 ? { tools: [reply] } : 'Checked.';
    const { page, card, run, select } = await open('Rent.md', 'Mail @Ada the rent\n', { respond });
    await select('@Ada the rent');
    await run('add-comment');
    await page.keyboard.type('Right, @ad');
    await page.keyboard.press('Tab');
    await page.keyboard.type('?\n');
    await page.locator('.vr-mark-ins').getByText('Ada replies: Checked.').waitFor();
    await button(page.locator('.cm-editor'), 'Accept').click();
    await card().getByText('Checked.').waitFor();

    await card().getByRole('textbox').fill('And again?');
    await button(card(), 'Reply').click();
    await eventually(() => messages(page, 'agent').count()).toBe(2);
    await eventually(() => page.locator('.vr-mark-ins').allTextContents()).toEqual([' Ada replies: Twice.']);
  });

  test('a card gives way to a suggested change inside its thread', async () => {
    const edit = { name: 'edit_live_doc', args: { path: 'Rent.md', edits: [{ find: '950', replace: '970' }] } };
    const respond = ({ toolResults }) => (toolResults.length === 0 ? { tools: [edit] } : 'Done.');
    const { page, card } = await open('Rent.md', NOTE, { respond });
    await ask(page, 'Mend it');
    await page.locator('.vr-mark-del').getByText('950').waitFor();
    expect(await card(/^Comment/).count()).toBe(0);
    await button(page.locator('.cm-editor'), 'Reject').click();
    await card(/^Comment/)
      .getByText('The lease says 950.')
      .waitFor();
  });

  test('in a long note, cards follow the typing and new ones appear once it rests', async () => {
    const { page, card, doc } = await open('Long.md', `${'Words of a line.\n'.repeat(20_000)}${NOTE}`, {
      hasBridge: false,
    });
    await page.keyboard.type('Tea %% @Ada how much? %% and');
    await card('Comment').getByText('how much?').waitFor();
    await button(card('Comment on “is 900”'), 'Delete thread').click();
    expect((await doc()).slice(340_000)).toMatch(/^Rent is 900 a month\.\n/);
  });
});
