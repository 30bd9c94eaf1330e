import { describe, expect, test } from 'vitest';
import { localInstant, transcriptPath } from '../../core/layout.ts';
import { nextId } from '../../core/message-id.ts';
import { formatMessage } from '../../core/transcript.ts';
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

async function choose(page, name) {
  await button(page, 'More options').click();
  await page.getByRole('menuitem', { name }).click();
}

async function fillIn(page, opener, text) {
  await (opener === 'New channel' ? button(page, opener).press('Enter') : choose(page, opener));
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

    await choose(page, 'Channel settings');
    await dialog.getByLabel('Name').fill('travel');
    await dialog.getByLabel('Reply mode').selectOption('mention');
    await button(dialog, 'Save').click();
    await button(nav, 'travel').waitFor();
    expect((await vault.json(['channels'])).channels[1]).toMatchObject({ id: 'trips', mode: 'mention' });

    await choose(page, 'Channel settings');
    await button(dialog, 'Archive').click();
    await nav.getByText('Archived').waitFor();
    expect([await composer(page).count(), await messages(page, 'agent').count()]).toEqual([0, 1]);
    expect(await button(page, 'Answer again').count()).toBe(0);
    await button(page, 'Restore').click();
    await composer(page).waitFor();
    await button(page, 'Answer again').waitFor({ state: 'attached' });
  });

  test.each([1000, 300])('have conversations that are started, retitled and resumed, %i pixels wide', async (width) => {
    const { page, dialog } = await openRoom({}, { viewport: { width, height: 700 } });
    await button(page, 'New conversation').click();
    await button(page, 'Back to #general').click();
    await button(page, 'New conversation').click();
    await eventually(() => isFocused(page.getByPlaceholder('› Untitled'))).toBe(true);
    await ask(page, '@Ada <b>Lisbon</b> fares?');
    await page.getByRole('heading', { name: '<b>Lisbon</b> fares?' }).waitFor();
    await messages(page, 'agent').waitFor();
    await fillIn(page, 'Rename conversation', 'Tickets');
    await page.getByRole('heading', { name: 'Tickets' }).waitFor();
    await button(page, 'Back to #general').click();
    await page.getByText('Ask your vault').waitFor();
    await choose(page, 'Conversations');
    await dialog.getByText('1 found').waitFor();
    await dialog.getByLabel('Find by title').fill('tick');
    await dialog.getByRole('option', { name: /Tickets/ }).click();
    await page.reload();
    await messages(page, 'agent').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);

    await choose(page, 'Spending');
    await dialog.getByRole('row', { name: /Ada 100 20 no price/ }).waitFor();
    await dialog.getByText('Today: $0 of $5.00').waitFor();
  });

  test('have a header that works by keyboard: reply mode, menu and files', async () => {
    const { page, dialog, vault } = await openRoom({ [`${CHANNELS}/general/Plans/Trip.md`]: 'Pack light.' });
    const focused = () => page.evaluate(() => document.activeElement.textContent || document.activeElement.ariaLabel);
    await button(page, 'Reply mode: Agents answer').press('ArrowUp');
    await eventually(focused).toBe('Only when mentioned');
    await page.keyboard.press('Enter');
    await button(page, 'Reply mode: Only when mentioned').waitFor();
    expect((await vault.json(['channels'])).channels[0].mode).toBe('mention');

    await button(page, 'More options').press('Enter');
    await eventually(focused).toBe('Conversations');
    const steps = { ArrowDown: 'Channel settings', m: 'Memory', End: 'Model: local/test', Escape: 'More options' };
    for (const [key, name] of Object.entries(steps)) {
      await page.keyboard.press(key);
      expect(await focused()).toBe(name);
    }

    await button(page, 'Files').press('Enter');
    await dialog.getByText('1 found').waitFor();
    await page.keyboard.press('Enter');
    await page.getByText('Pack light.').waitFor();
  });

  test('count unread messages, also old ones that a sync brings, across a restart', async () => {
    const vault = await makeVault({ [`${CHANNELS}/trips/trips.md`]: '' });
    const first = await vault.serve();
    const page = await openPage(first.url);
    const badge = () => page.getByRole('navigation').locator('.vr-unread').allTextContents();
    await ask(page, 'Mine');
    await messages(page, 'agent').waitFor();
    const now = Date.now();
    const sync = (device, by, time) => {
      const meta = { by, at: localInstant(time) };
      const text = formatMessage({ id: nextId(time), kind: 'person', text: `From ${by}`, meta }, by);
      vault.write({ [transcriptPath(`${CHANNELS}/trips/Chat`, time, device)]: text });
    };
    sync('laptop-1', 'Kim', now + 2000);
    sync('phone-1', 'me', now + 3000);
    await eventually(badge).toEqual(['1 unread']);
    await page.getByRole('button', { name: /^trips/ }).click();
    await page.locator('[data-id]', { hasText: 'From Kim' }).getByText('New', { exact: true }).waitFor();
    await eventually(badge).toEqual([]);
    await button(page, 'general').click();

    first.child.kill();
    await first.done;
    sync('laptop-2', 'Bo', now + 1000);
    await page.goto((await vault.serve()).url);
    await eventually(badge).toEqual(['1 unread']);
    await page.getByRole('button', { name: /^trips/ }).click();
    await page.locator('[data-id]', { hasText: 'From Bo' }).getByText('New', { exact: true }).waitFor();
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
