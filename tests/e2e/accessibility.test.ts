import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, composer } from '../support/browser.ts';
import { LISBON, openTrip } from '../support/trip.ts';

/** Each dialog, and a text that shows once it has loaded. */
const DIALOGS = {
  'new-channel': 'Name',
  settings: 'Reply mode',
  members: 'Assistant',
  threads: 'Porto',
  switch: 'Porto',
  spending: 'Assistant',
  model: 'Model',
  review: 'Saturday morning',
  memory: 'Morning flights',
  jobs: 'No job matches.',
  objects: 'Packing',
  search: 'Best matches first.',
  retitle: 'Title',
};

describe.skipIf(!CHROMIUM)('axe', () => {
  test('finds nothing in the view, its menu and its dialogs, light in a tab and dark in a sidebar', async () => {
    const { page, askForEdit } = await openTrip({ viewport: { width: 1000, height: 1400 }, reducedMotion: 'reduce' });
    await askForEdit();
    await page.getByRole('button', { name: /1 remembered/ }).click();
    await ask(page, '/help');
    await page.evaluate((text) => (window.openNote('Trips/Lisbon.md', text), window.select('400 euros')), LISBON);
    const grant = (wish) =>
      page.evaluate((wish) => window.app.workspace.getLeavesOfType('vaultroom-chat')[0].view.grant(wish), wish);

    const found = [];
    const check = async (name, selector) => {
      for (const [colorScheme, width] of Object.entries({ light: 1000, dark: 300 })) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 1400 });
        found.push(...(await violations(page, selector)).map((line) => `${name}, ${colorScheme}, ${line}`));
      }
    };
    await check('view', '.vaultroom');
    await button(page, 'More options').press('ArrowDown');
    await check('menu', '.vr-menu');
    await page.keyboard.press('Escape');
    await grant({ conversation: 'general/porto' });
    await page.getByPlaceholder(/Porto/).focus();
    for (const [dialog, text] of Object.entries(DIALOGS)) {
      await grant({ dialog, query: 'lisbon' });
      await page.getByRole('dialog').getByText(text).filter({ visible: true }).first().waitFor();
      await check(dialog, 'dialog');
      await page.keyboard.press('Escape');
      await page.locator('dialog').waitFor({ state: 'detached' });
      expect(await composer(page).evaluate((field) => field.matches(':focus')), dialog).toBe(true);
    }
    expect(found).toEqual([]);
  }, 120_000);
});
