import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ask, button, CHROMIUM, eventually, liveTurn, messages, openPage, steppedReply } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { startModel } from '../support/model-server.ts';

async function importChat(vault, texts, start = Date.UTC(2024, 0, 1)) {
  const lines = texts.map((text, place) =>
    JSON.stringify({ at: new Date(start + place * 60_000), from: 'Guest', text }),
  );
  await vault.json(['import', 'chat', join(scratchFolder({ 'chat.jsonl': lines.join('\n') }), 'chat.jsonl')]);
}

/** Scrolls, lets the list settle, and gives the top of each drawn row on the screen, by id. */
function scrollBy(page, pixels) {
  return page.getByRole('log').evaluate(async (log, by) => {
    log.scrollTop += by;
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    const rows = [...log.querySelectorAll('[data-id]')];
    return Object.fromEntries(rows.map((row) => [row.dataset.id, row.getBoundingClientRect().top]));
  }, pixels);
}

function expectMoved(before, after, pixels) {
  const shared = Object.keys(before).filter((id) => id in after);
  expect(shared.length).toBeGreaterThan(0);
  for (const id of shared) expect(Math.abs(after[id] - before[id] - pixels)).toBeLessThan(1.5);
}

describe.skipIf(!CHROMIUM)('a long conversation on the page', () => {
  test('pages in as the reader scrolls, draws only what is near, and never jumps', async () => {
    const reply = steppedReply('Start.\n\n', 'More.\n\n'.repeat(60), 'The end.');
    const model = await startModel(() => reply);
    const vault = await makeVault({}, model.env);
    await importChat(
      vault,
      Array.from({ length: 400 }, (_, n) => `Message ${n}.${'\n\nMore.'.repeat((n * 7) % 5)}`),
    );
    const page = await openPage((await vault.serve()).url);
    await ask(page, 'Go on');
    await liveTurn(page).getByText('Start.').waitFor();

    let rows = await scrollBy(page, 0);
    const seen = new Set();
    for (let step = 0; step < 40; step++) {
      const next = await scrollBy(page, -450);
      expectMoved(rows, next, 450);
      expect(Object.keys(next).length).toBeLessThan(30);
      for (const id of Object.keys((rows = next))) seen.add(id);
    }
    expect(seen.size).toBeGreaterThan(100);

    reply.next();
    await liveTurn(page).getByText('More.').nth(59).waitFor();
    await importChat(vault, ['Slipped in below.'], Date.UTC(2024, 5, 1));
    expectMoved(rows, await scrollBy(page, 0), 0);

    await eventually(async () => (await scrollBy(page, -1e6), page.getByText('Message 0.').count())).toBe(1);
    await button(page, 'Go to the latest message').click();
    reply.next();
    const end = messages(page, 'agent').getByText('The end.');
    await eventually(async () => (await end.boundingBox())?.y).toBeLessThan(700);
  });

  test('jumps to a message that search finds, scrolls both ways from it, and returns', async () => {
    const vault = await makeVault();
    const texts = Array.from({ length: 3000 }, (_, n) => `Message ${n}.${'\n\nMore.'.repeat((n * 7) % 5)}`);
    await importChat(vault, texts.with(1440, 'The quokka is here.'));
    const page = await openPage((await vault.serve()).url);
    await button(page, 'Search messages').click();
    await page.keyboard.type('quokka');
    await page.getByRole('option', { name: /The quokka/ }).waitFor();
    await page.keyboard.press('Enter');
    const found = page.locator('.vr-found');
    await found.getByText('The quokka').waitFor();
    let rows = await scrollBy(page, 0);
    expect((await found.boundingBox()).y).toSatisfy((y) => y > 40 && y < 300);
    expect(await page.locator('.vr-divider').count()).toBe(1);

    for (const pixels of [...Array(5).fill(-450), ...Array(30).fill(450)]) {
      await page.getByRole('log').evaluate(async (log) => {
        while (log.scrollHeight - log.scrollTop < 1200) await new Promise(requestAnimationFrame);
      });
      const next = await scrollBy(page, pixels);
      expectMoved(rows, next, -pixels);
      rows = next;
    }
    await button(page, 'Go to the latest message').click();
    await page.getByText('Message 2999.').waitFor();
  });

  test('shows a megabyte, and Markdown made to stall a parser, a part at a time', async () => {
    const vault = await makeVault();
    const fill = (unit) => unit.repeat(990_000 / unit.length);
    await importChat(vault, [fill('> '), fill('*a '), fill('![a]('), fill('A word or two. ')]);
    const page = await openPage((await vault.serve()).url);
    const last = messages(page, 'person').filter({ hasText: 'A word or two.' });
    const drawn = async () => (await last.textContent()).length;
    await last.waitFor();
    await eventually(() => page.locator('.vr-undrawn').count()).toBe(0);
    expect(await drawn()).toBeLessThan(50_000);
    const rows = await scrollBy(page, 0);
    await last.getByRole('button', { name: /^Show more/ }).click();
    await eventually(drawn).toBeGreaterThan(80_000);
    await eventually(() => page.locator('.vr-undrawn').count()).toBe(0);
    expectMoved(rows, await scrollBy(page, 0), 0);

    await scrollBy(page, -1e7);
    await page.getByText('> > > > >').first().waitFor();
  });
});
