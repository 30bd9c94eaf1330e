// The composer and the commands on a selection, through the built plugin, the page and a real bridge.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import {
  ask,
  button,
  CHROMIUM,
  composer,
  eventually,
  liveTurn,
  messages,
  openPage,
  transcript,
} from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const QUOTED = '- [ ] ask @Ada about #money <%+ tp.date.now() %>\n\n```dataviewjs\ndv.span(1)\n```\n![[Other]]';
const LISBON = `---\naliases: [Portugal trip]\ntags: [travel]\n---\n# Costs\nThe hotel is 400 euros.\n${QUOTED}\n# Flights\n`;
const TWICE = 'It is good.\nIt is good.\nIt is good. It is good.\nNotes:';
const FILES = {
  'Trips/Lisbon.md': LISBON,
  'Trips/Plan.md': 'One',
  'Work/Plan.md': 'Two',
  'Twice.md': `\ufeff${TWICE.replaceAll('\n', '\r\n')}`,
  'Private/Diary.md': 'My secret',
  'Vaultroom/Vaultroom.md': '---\nformat: 1\nexclude: [Private]\n---\n',
  'Vaultroom/Agents/analyst.md': '---\nname: Ada\nrole: Counts money\ntags: [money]\n---\nYou count.',
};

async function open({ onPage = false, ...options } = {}) {
  const model = await startModel();
  const vault = await makeVault(FILES, model.env);
  const bridge = await vault.serve();
  const page = onPage
    ? await openPage(bridge.url, options)
    : (await openPlugin(vault.folder, { scripts: ['writing-window.ts'], ...options })).page;
  await composer(page).waitFor();
  const call = (name, ...args) => page.evaluate(([name, args]) => window[name](...args), [name, args]);
  return { model, vault, bridge, page, call, value: () => composer(page).inputValue() };
}
const options = (page) => page.getByRole('listbox').getByRole('option');

describe.skipIf(!CHROMIUM)('the composer', () => {
  test.each([
    ['Obsidian', false],
    ['the page', true],
  ])('completes agents, notes, aliases, headings and tags in %s', async (_, onPage) => {
    const { page, value } = await open({ onPage });
    for (const [typed, keys, result] of [
      ['Hi @ad', ['Enter'], 'Hi @Ada '],
      ['@', ['ArrowDown', 'Tab'], '@Ada '],
      ['See [[lis', ['Enter'], 'See [[Lisbon]] '],
      ['[[portugal t', ['Enter'], '[[Lisbon|Portugal trip]] '],
      ['[[work pla', ['Enter'], '[[Work/Plan|Plan]] '],
      ['[[lisbon#fl', ['Enter'], '[[Lisbon#Flights]] '],
      ['@Ada #tra', ['Enter'], '@Ada #travel '],
    ]) {
      await composer(page).fill('');
      await composer(page).fill(typed);
      await options(page).first().waitFor();
      for (const key of keys) await composer(page).press(key);
      await eventually(value).toBe(result);
    }

    await composer(page).fill('[[plan');
    await eventually(() => options(page).count()).toBe(2);
    expect(await violations(page, '.vr-composer-box')).toEqual([]);
    await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await composer(page).press('Escape');
    expect([await value(), await options(page).count()]).toEqual(['[[plan', 0]);
  });

  test('runs commands, sends other slashes as text, and brings back the last message', async () => {
    const { page, model, vault, value } = await open();
    model.respond = () => ({ text: 'Well', hang: true });
    await ask(page, '/etc/hosts is what?');
    await liveTurn(page).getByText('Well').waitFor();
    await ask(page, '/st');
    await liveTurn(page).waitFor({ state: 'hidden' });
    model.respond = () => 'A file.';
    await ask(page, '/retry');
    await messages(page, 'agent').getByText('A file.').waitFor();
    expect(transcript(vault.folder)).not.toMatch(/\/stop|\/retry/);
    await composer(page).press('ArrowUp');
    await eventually(value).toBe('/etc/hosts is what?');
    await ask(page, '/help');
    await page.getByText('Give agents a note').waitFor();
    await composer(page).fill('/new Porto');
    await composer(page).press('Enter');
    await page.getByPlaceholder('Message #general › Porto').waitFor();
  });

  test('takes Enter as a new line and a tap as a choice on a touch screen', async () => {
    const { page, value } = await open({ onPage: true, hasTouch: true, isMobile: true });
    await composer(page).fill('One');
    await composer(page).press('Enter');
    await page.keyboard.type('@a');
    await options(page).filter({ hasText: 'Ada' }).tap();
    expect(await value()).toBe('One\n@Ada ');
  });

  test('completes on a phone, and attaches what agents may read', async () => {
    const vault = await makeVault({ ...FILES, 'Vaultroom/Vaultroom.md': '---\nformat: 1\nhome: desk-ab12\n---\n' });
    const { page } = await openPlugin(vault.folder, { isPhone: true, scripts: ['writing-window.ts'] });
    await composer(page).waitFor();
    await page.evaluate((text) => (window.openNote('Trips/Lisbon.md', text), window.select('400 euros')), LISBON);
    await button(page, 'Remove the selection: 400 euros').waitFor();
    await composer(page).fill('Is [[work pl');
    await options(page).first().click();
    await composer(page).press('Enter');
    await page.keyboard.type('cheaper?');
    await button(page, 'Send').click();
    await eventually(() => transcript(vault.folder)).toContain(
      '> Is [[Work/Plan|Plan]] \n> cheaper?\n>\n> Selected in [[Trips/Lisbon|Lisbon]]:\n> > 400 euros',
    );
  });

  test('attaches nothing on a phone that the gate would close', async () => {
    const settings = (exclude) => `---\nformat: 1\nhome: desk-ab12\nexclude: [${exclude}]\n---\n`;
    const closed = ['Diary/Today.md', 'Old/Taxes.md', 'Vaultroom/Memory/assistant/Pin.md'];
    const vault = await makeVault({
      ...Object.fromEntries([...closed, 'Open.md'].map((path) => [path, 'A secret'])),
      'Vaultroom/Vaultroom.md': settings('Diary'),
    });
    const { page, rescan } = await openPlugin(vault.folder, { isPhone: true, scripts: ['writing-window.ts'] });
    await composer(page).waitFor();
    await page.evaluate(() =>
      window.app.vault.adapter.write(`${window.app.vault.configDir}/app.json`, '{"userIgnoreFilters":["old/"]}'),
    );
    const select = (path) =>
      page.evaluate((path) => (window.openNote(path, 'A secret'), window.select('secret')), path);
    for (const path of closed) {
      await select(path);
      await page.getByText(`may not read ${path.split('/').at(-1).slice(0, -3)}`).waitFor();
    }
    await select('Open.md');
    await button(page, 'Remove the selection: secret').waitFor();

    vault.write({ 'Vaultroom/Vaultroom.md': settings('Renamed') });
    await rescan();
    await composer(page).fill('What is this?');
    await button(page, 'Send').click();
    await eventually(() => transcript(vault.folder)).toContain('What is this?');
    expect(transcript(vault.folder)).not.toContain('secret');
  });

  test('links dragged notes, and previews an uploaded image', async () => {
    const { page, value } = await open();
    const dataTransfer = await page.evaluateHandle(() => {
      const data = new DataTransfer();
      data.setData('text/plain', 'obsidian://open?vault=My%20vault&file=Work%2FPlan');
      return data;
    });
    await composer(page).dispatchEvent('drop', { dataTransfer });
    const file = { name: 'shot.png', mimeType: 'image/png', buffer: await page.screenshot() };
    await page.locator('input[type=file]').setInputFiles(file);
    await button(page, 'Remove shot.png').click();
    expect(await value()).toBe('[[Work/Plan|Plan]] ');
  });

  test('sends the open note and the selection once, inert, and without calling anyone', async () => {
    const { page, model, vault, call } = await open();
    await call('openNote', 'Trips/Lisbon.md', LISBON);
    await call('select', QUOTED);
    expect(await call('runOnEditor', 'ask-about-selection')).toBe(true);
    await button(page, /^Remove the selection/).waitFor();
    await ask(page, 'What is this?');
    await messages(page, 'agent').waitFor();
    const [{ system, prompt }] = model.requests;
    expect(system).toMatch(/^You are Assistant/);
    expect(prompt).toContain('Selected in [[Trips/Lisbon|Lisbon]]:\n> - [ ] ask @Ada about #money <%+');
    expect(prompt).toContain('The hotel is 400 euros.');
    expect(transcript(vault.folder)).not.toMatch(/<%|```dataviewjs|#money|- \[ \]|!\[\[/);

    await ask(page, 'And then?');
    await messages(page, 'agent').nth(1).waitFor();
    expect(transcript(vault.folder).match(/Trips\/Lisbon/g)).toHaveLength(1);
    expect(model.requests[1].prompt).toContain('The hotel is 400 euros.');
  });

  test('attaches no note that was removed or that agents may not read, nor shows one that is linked', async () => {
    const { page, model, vault, call } = await open();
    await call('openNote', 'Trips/Lisbon.md', LISBON);
    await button(page, 'Remove the open note: Lisbon').click();
    await ask(page, 'First');
    await call('openNote', 'Private/Diary.md', 'My secret');
    await call('select', 'secret');
    await call('runOnEditor', 'ask-about-selection');
    await page.getByText('agents here may not read Diary').waitFor();
    await ask(page, 'Compare [[Diary]] and [[Work/Plan]]');
    await messages(page, 'agent').nth(1).waitFor();
    expect(transcript(vault.folder) + model.requests[1].prompt).not.toMatch(/secret|Lisbon|Private/);
    expect(model.requests[1].prompt).toContain('\nTwo\n</note>');
  });
});

describe.skipIf(!CHROMIUM)('rewriting the selection', () => {
  async function rewrite({ page, call }, selected) {
    await call('select', selected);
    await call('runOnEditor', 'rewrite-selection');
    await page.getByPlaceholder('How should the selection').fill('Stronger');
    await page.keyboard.press('Enter');
  }
  const lastNotice = (page) => eventually(() => page.evaluate(() => window.seen.notices.at(-1)));

  test.each([
    ['a saved note with CRLF', ''],
    ['unsaved typing', ' more'],
  ])('suggests a change to that very place, in %s', async (_, typed) => {
    const opened = await open();
    const { page, model, vault, bridge, call } = opened;
    const read = () => readFileSync(`${vault.folder}/Twice.md`, 'utf8');
    model.respond = () => '```\nis great.\n```';
    await call('openNote', 'Twice.md', TWICE);
    await page.keyboard.type(typed);
    await rewrite(opened, ' is good.\n');
    await page.locator('.cm-content ins').waitFor();
    expect(read()).toBe(FILES['Twice.md']);
    expect(model.requests[0].body.tools ?? []).toEqual([]);
    const { rows } = await (await connectSocket(bridge)).request('spending', { days: 1 });
    expect(rows).toMatchObject([{ by: 'assistant', output: 20 }]);
    await call('runOnEditor', 'accept-changes');
    await eventually(read).toBe((typed ? TWICE + typed : FILES['Twice.md']).replace(/good(?=\.\s+Notes)/, 'great'));
  });

  test('can be stopped, and says why it failed', async () => {
    const opened = await open();
    const { page, model, call } = opened;
    model.respond = () => ({ text: 'Half', hang: true });
    await call('openNote', 'Twice.md', TWICE);
    expect(await call('runOnEditor', 'rewrite-selection')).toBe(false);
    await rewrite(opened, 'good');
    await eventually(() => model.requests.length).toBe(1);
    await button(page, 'Stop').click();
    await lastNotice(page).toBe('The rewrite was stopped.');
    model.respond = () => ({ status: 400, error: 'No such thing' });
    await rewrite(opened, 'good');
    await lastNotice(page).toMatch(/^Not rewritten.*No such thing/);
    await call('openNote', 'Private/Diary.md', 'My secret');
    await rewrite(opened, 'secret');
    await lastNotice(page).toMatch(/Diary.md is outside/);
    expect([model.requests.length, await page.locator('ins').count()]).toEqual([2, 0]);
  });
});
