import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ask, button, CHROMIUM, eventually, messages, openPage } from '../support/browser.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';

const TRIP = 'Trips/Lisbon.md';
const OWN = 'Vaultroom/Channels/general/Packing.md';
const DAYS = ['Alfama', 'Belém', 'Sintra', 'Cascais', 'Graça', 'Baixa', 'Chiado', 'Ajuda'].map((to) => `- ${to}\n`);
const LISBON = `# Lisbon\n\nThe hotel costs 400 euros for three nights.\n\n${DAYS.join('')}\nWe fly home on Friday evening.\n`;
const edit = (path, ...pairs) => ({
  name: 'edit_live_doc',
  args: { path, edits: pairs.map(([find, replace]) => ({ find, replace })) },
});
const BOTH = edit(TRIP, ['400', '460'], ['Friday evening', 'Saturday morning']);

async function afterTurn(tools, options) {
  const model = await startModel(({ toolResults }) =>
    toolResults.length > 0 ? 'I went through the plan.' : { tools },
  );
  const vault = await makeVault({ [TRIP]: LISBON, [OWN]: '# Packing\n\n- Passport\n' }, model.env);
  const page = await openPage((await vault.serve()).url, options);
  await ask(page, 'Update the trip');
  const reply = messages(page, 'agent');
  await reply.waitFor();
  const read = (path = TRIP) => readFileSync(`${vault.folder}/${path}`, 'utf8');
  return { vault, page, reply, read, card: reply.getByRole('group').first() };
}

describe.skipIf(!CHROMIUM)('reviewing in the page', () => {
  test('a card shows the words that change, and takes one part from the keyboard', async () => {
    const { page, reply, card, read } = await afterTurn([BOTH]);
    await card.getByText('may read Trips').waitFor();
    expect(await card.locator('del, ins').allTextContents()).toEqual([
      '400',
      '460',
      'Friday evening',
      'Saturday morning',
    ]);
    await button(page, 'Suggestions, 1 to review').waitFor();
    expect(read()).toBe(LISBON);

    await button(card, 'Accept the change at line 3').press('Enter');
    await eventually(() => card.locator('ins').count()).toBe(1);
    expect(await card.evaluate((element) => element === document.activeElement)).toBe(true);
    for (let step = 0; step < 3; step++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await reply.getByText('Partly accepted').waitFor();
    expect(read()).toBe(LISBON.replace('400', '460'));
    expect(await page.locator('.vr-outcome').count()).toBe(2);

    await page.reload();
    await button(reply, 'Undo').click();
    await reply.getByText('Accepted, then undone').waitFor();
    expect(read()).toBe(LISBON);
  });

  test('a conflict shows both texts and loses neither, and the rest can be accepted', async () => {
    const { vault, card, read } = await afterTurn([BOTH]);
    await card.waitFor();
    const mine = LISBON.replace('400', '390');
    vault.write({ [TRIP]: mine });
    await card.getByText('Conflict').waitFor();
    expect(await card.locator('[data-state="conflict"]').textContent()).toMatch(/Now.*390.*Suggested.*460/s);
    await button(card, 'Accept what fits').click();
    await eventually(() => read()).toBe(mine.replace('Friday evening', 'Saturday morning'));
    await eventually(() => card.getByRole('button').allTextContents()).toEqual(['Reject']);
  });

  test('an edit, a creation and a move are accepted together, and undone together', async () => {
    const create = { name: 'create_live_doc', args: { title: 'Fares', path: 'Trips/', content: 'Tram: 3 euros' } };
    const move = { name: 'move_note', args: { path: OWN, to: 'Trips/Packing.md' } };
    const { vault, reply, read } = await afterTurn([BOTH, create, move]);
    await reply.getByRole('group', { name: 'Create Fares.md' }).getByText('Tram: 3 euros').waitFor();
    await reply.getByRole('group', { name: 'Move Packing' }).getByText('Trips/Packing.md').waitFor();
    await button(reply, 'Accept 3 suggestions').click();
    await eventually(() => reply.getByText('Accepted', { exact: true }).count()).toBe(3);
    expect([read('Trips/Fares.md'), read('Trips/Packing.md')].join()).toMatch(/Tram.*Passport/s);
    await button(reply, 'Undo').click();
    await reply.getByText('Undone', { exact: true }).waitFor();
    expect([read(), existsSync(`${vault.folder}/Trips/Fares.md`), existsSync(`${vault.folder}/${OWN}`)]).toEqual([
      LISBON,
      false,
      true,
    ]);
  });

  test('a double click accepts one part, not also the one that takes its place', async () => {
    const { page, card, read } = await afterTurn([edit(TRIP, ['400', '460'], ['Graça', 'Lapa'], ['Friday', 'Monday'])]);
    await button(card, 'Accept the change at line 3').click();
    await eventually(() => card.locator('ins').count()).toBe(2);
    await button(card, 'Accept all').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(card, 'Reject all').click();
    await page.getByText('Partly accepted').waitFor();
    expect(read()).toBe(LISBON.replace('400', '460'));
  });

  test('Undo says what it had to keep, and can be tried again', async () => {
    const { vault, reply, read } = await afterTurn([edit(OWN, ['Passport', 'Passport and visa'])]);
    await reply.getByRole('link', { name: 'Packing' }).waitFor();
    vault.write({ [OWN]: '# Packing\n\n- Passport and two visas\n' });
    await button(reply, 'Undo').click();
    await reply.getByText('changed in the same place').waitFor();
    vault.write({ [OWN]: '# Packing\n\n- Passport and visa\n- Hat\n' });
    await button(reply, 'Undo').click();
    await reply.getByText('Undone').waitFor();
    expect(read(OWN)).toBe('# Packing\n\n- Passport\n- Hat\n');
  });

  test('the list opens with no button armed, and a folder can be allowed from it', async () => {
    const { page, read } = await afterTurn([BOTH], { viewport: { width: 300, height: 700 } });
    await button(page, 'Suggestions, 1 to review').press('Enter');
    const dialog = page.getByRole('dialog');
    await dialog.getByText('Trips · Assistant in #general').waitFor();
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe('1 suggestion to review.');
    expect(await dialog.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    await button(dialog, 'Always allow in this folder').click();
    await dialog.getByText('Nothing to review').waitFor();
    expect(read()).toContain('460');
    expect(read('Vaultroom/Channels/general/general.md')).toContain('Trips');
  });

  test('suggested text stays text, and a huge change is drawn in part', async () => {
    const active = '<img src="https://example.com/a.png"> ![b](https://example.com/b.png) \u202e';
    const { page, card } = await afterTurn([edit(TRIP, ['three nights', `${active} ${'word '.repeat(100_000)}`])]);
    await card.getByRole('button', { name: /^Show more/ }).waitFor();
    const shown = await card.textContent();
    expect(shown).toContain(active.replace('\u202e', '‹U+202E›'));
    expect(shown.length).toBeLessThan(3000);
    expect(page.requested.filter((url) => url.includes('example.com'))).toEqual([]);
  });
});
