import { describe, expect, test } from 'vitest';
import { ask, button, CHROMIUM, composer, eventually, messages, openPage } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const CHANNELS = 'Vaultroom/Channels';

async function openRoom(files = {}, options = {}) {
  const model = await startModel(() => 'Noted.');
  const ada = { 'Vaultroom/Agents/analyst.md': '---\nname: Ada\nrole: Budgets\n---\n' };
  const vault = await makeVault({ ...ada, ...files }, model.env);
  const page = await openPage((await vault.serve()).url, options);
  return { vault, page, dialog: page.getByRole('dialog'), nav: page.getByRole('navigation') };
}

const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);

async function fillIn(page, opener, text) {
  await button(page, opener).press('Enter');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
}

describe.skipIf(!CHROMIUM)('channels in the page', () => {
  test('are made, renamed, archived and restored', async () => {
    const { page, dialog, nav, vault } = await openRoom();
    await fillIn(page, 'New channel', 'general');
    await dialog.getByRole('alert').getByText('exists already').waitFor();
    await page.keyboard.press('Escape');
    await eventually(() => isFocused(button(page, 'New channel'))).toBe(true);
    await fillIn(page, 'New channel', 'trips');
    await eventually(() => isFocused(page.getByPlaceholder('Message #trips'))).toBe(true);
    await ask(page, 'Hello');
    await messages(page, 'agent').waitFor();

    await button(page, 'Channel settings').click();
    await dialog.getByLabel('Name').fill('travel');
    await dialog.getByLabel('Reply mode').selectOption('mention');
    await button(dialog, 'Save').click();
    await button(nav, 'travel').waitFor();
    expect((await vault.json(['channels'])).channels[1]).toMatchObject({ id: 'trips', mode: 'mention' });

    await button(page, 'Channel settings').click();
    await button(dialog, 'Archive').click();
    await nav.getByText('Archived').waitFor();
    expect([await composer(page).count(), await messages(page, 'agent').count()]).toEqual([0, 1]);
    await button(page, 'Restore').click();
    await composer(page).waitFor();
  });

  test.each([1000, 300])('have conversations that are started, retitled and resumed, %i pixels wide', async (width) => {
    const { page, dialog } = await openRoom({}, { viewport: { width, height: 700 } });
    await fillIn(page, 'New conversation', '<b>Lisbon</b>');
    await eventually(() => isFocused(page.getByPlaceholder('› <b>Lisbon</b>'))).toBe(true);
    await ask(page, '@Ada fares?');
    await messages(page, 'agent').waitFor();
    await fillIn(page, 'Rename conversation', 'Fares');
    await page.getByRole('heading', { name: 'Fares' }).waitFor();
    await button(page, 'Back to #general').click();
    await page.getByText('Ask your vault').waitFor();
    await button(page, 'Conversations').click();
    await dialog.getByLabel('Find by title').fill('far');
    await dialog.getByRole('button', { name: /Fares/ }).click();
    await page.reload();
    await messages(page, 'agent').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);

    await button(page, 'Spending').click();
    await dialog.getByRole('row', { name: /Ada 100 20 no price/ }).waitFor();
    await dialog.getByText('Today: $0 of $5.00').waitFor();
  });

  test('hide their messages from someone outside, who can ask to join', async () => {
    const { page, nav, vault } = await openRoom({ [`${CHANNELS}/hr/hr.md`]: '---\nmembers: [assistant]\n---\n' });
    const members = (list) => vault.write({ [`${CHANNELS}/hr/hr.md`]: `---\nid: hr\nmembers: [${list}]\n---\n` });
    await button(nav, 'hr').click();
    await ask(page, 'Salaries');
    await messages(page, 'agent').waitFor();
    members('assistant, Kim');
    await page.getByText('#hr is invite-only').waitFor();
    expect(await page.getByText('Salaries').count()).toBe(0);
    await page.getByLabel('Your name').fill('Bo');
    await button(page, 'Ask to join').click();
    await page.getByText('You have asked to join').waitFor();
    members('assistant, Kim, Bo');
    await page.getByText('Salaries').waitFor();
  });

  test('show requests as they sync in, and members are added and removed', async () => {
    const { page, dialog, nav, vault } = await openRoom({
      [`${CHANNELS}/hr/hr.md`]: '---\nmembers: [me, assistant]\n---\n',
    });
    await button(nav, 'hr').click();
    for (const person of ['Kim', 'Bo'])
      vault.write({
        [`${CHANNELS}/hr/Chat/Requests/${person}.md`]: `---\nrequest: ${person}-1\nperson: ${person}\n---\n`,
      });
    await button(page, 'Members, 2 asking to join').click();
    for (const name of ['Approve Kim', 'Decline Bo', 'Add Ada', 'Remove Assistant']) {
      await button(dialog, name).press('Enter');
      await button(dialog, name).waitFor({ state: 'detached' });
      await eventually(() => dialog.evaluate((element) => element.contains(document.activeElement))).toBe(true);
    }
    await dialog.getByLabel('Person’s name').fill('Lee');
    await button(dialog, 'Add person').click();
    await button(dialog, 'Remove Lee').waitFor();
    const [, channel] = (await vault.json(['channels'])).channels;
    expect(channel).toMatchObject({ people: ['me', 'Kim', 'Lee'], agents: ['analyst'], requests: [] });
  });
});
