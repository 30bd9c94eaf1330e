// As in Obsidian, the plugin's code stays in the first window while the view's element moves to a second.
import { describe, expect, test } from 'vitest';
import { ask, button, CHROMIUM, composer, eventually, messages } from '../support/browser.ts';
import { openTrip } from '../support/trip.ts';

const isFocused = (element) => element.evaluate((one) => one === one.ownerDocument.activeElement);

describe.skipIf(!CHROMIUM)('the view in a second window', () => {
  test('streams, follows its size, completes, copies, searches, and keeps the focus there', async () => {
    const { page: first, model } = await openTrip({ scripts: ['pop-out-window.ts'] });
    await composer(first).fill('A draft');
    const [page] = await Promise.all([first.waitForEvent('popup'), first.evaluate(() => window.popOut())]);
    await eventually(() => composer(page).inputValue()).toBe('A draft');
    expect(await first.locator('.vaultroom').count()).toBe(0);
    await page.locator('math').waitFor();

    model.respond = () => `${'A line.\n\n'.repeat(60)}The **last** of [[Lisbon|the plan]].`;
    await composer(page).fill('See [[lis');
    await page.getByRole('option', { name: /Lisbon/ }).click();
    expect(await isFocused(composer(page))).toBe(true);
    await composer(page).press('Enter');
    const reply = messages(page, 'agent').filter({ hasText: 'The last' });
    await reply.waitFor();
    const isInSight = async (element) => {
      const [box, log] = [await element.boundingBox(), await page.getByRole('log').boundingBox()];
      return box.y >= log.y && box.y + box.height <= log.y + log.height;
    };
    await page.setViewportSize({ width: 300, height: 500 });
    await eventually(() => isInSight(reply.getByText('The last'))).toBe(true);

    await reply.getByRole('button', { expanded: false }).press('Enter');
    await eventually(() => isInSight(reply.locator('dl'))).toBe(true);
    await button(reply, 'Copy').press('Enter');
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toContain('The **last**');

    await button(page, 'More options').press('ArrowDown');
    await eventually(() => isFocused(page.getByRole('menuitem').first())).toBe(true);
    await composer(page).click();
    await page.getByRole('menu').waitFor({ state: 'detached' });

    await ask(page, '/search last plan');
    await page.getByRole('option', { name: 'The last of the plan.' }).waitFor();
    expect(await page.getByRole('combobox').inputValue()).toBe('last plan');
    await page.keyboard.press('Escape');
    await eventually(() => isFocused(composer(page))).toBe(true);
  });
});
