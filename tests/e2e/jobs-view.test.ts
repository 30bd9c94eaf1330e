import { describe, expect, test } from 'vitest';
import { violations } from '../support/axe.ts';
import { ask, button, CHROMIUM, composer, eventually, messages } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';
import { ANALYZE, userSession } from '../support/systemd.ts';

const FOLDER = 'Vaultroom/Schedules/assistant';
const BY_HAND = { [`${FOLDER}/plants.md`]: '---\ncron: 0 9 * * 6\n---\nRemind me to water the plants.\n' };
const BROKEN = { [`${FOLDER}/rent.md`]: '---\ncron: every month\n---\nCheck the rent.\n' };
const schedule = (args) => ({ tools: [{ name: 'scheduler__schedule', args }] });

async function open(respond, files = {}, env = {}) {
  const model = await startModel(respond);
  const vault = await makeVault(files, { ...model.env, ...env });
  const { request } = await connectSocket(await vault.serve());
  const { page } = await openPlugin(vault.folder, { reducedMotion: 'reduce' });
  await composer(page).waitFor();
  const dialog = page.getByRole('dialog', { name: 'Jobs' });
  const row = (text) => dialog.getByRole('listitem').filter({ hasText: text });
  return { model, vault, request, page, dialog, row };
}

describe.skipIf(!CHROMIUM)('jobs in the view', () => {
  test('a job offers the service once, and is run, paused, resumed and cancelled', async () => {
    const turns = [schedule({ message: 'Brief me on the day.', cron: '0 6 * * 1-5' }), 'It is set.', 'Two meetings.'];
    const { page, dialog, row, request } = await open(() => turns.shift());
    await ask(page, 'Brief me at six on weekdays');
    const offer = page.getByText('Jobs run only while Obsidian is open.');
    await offer.waitFor();
    await page.getByRole('button', { name: /^(No thanks|Dismiss)$/ }).click();
    await offer.waitFor({ state: 'detached' });

    await ask(page, '/jobs');
    const job = row('Brief me on the day.');
    await job.getByText(/On weekdays at 06:00 · Next /).waitFor();
    await job.getByText('Runs only while Obsidian is open').waitFor();
    await button(job, 'Run now').click();
    await job.getByText(/^Answered /).waitFor();
    await button(job, 'Pause').click();
    await job.getByText('Paused').waitFor();
    await page.keyboard.press('Enter');
    await button(job, 'Pause').waitFor();
    await page.keyboard.press('Escape');

    await messages(page, 'agent').getByText('Two meetings.').waitFor();
    await page.getByRole('button', { name: /^Schedule Brief me on the day/ }).click();
    await messages(page, 'schedule').getByRole('link', { name: /^Job / }).click();
    await button(job, 'Cancel').click();
    await button(job, 'Cancel job').click();
    await dialog.getByText(/^0 jobs/).waitFor();
    expect((await request('jobs', {})).total).toBe(0);
    expect(await offer.count()).toBe(0);
  });

  test.skipIf(!ANALYZE)('the offer installs the service, and jobs stop saying when they run', async () => {
    const turns = [schedule({ message: 'Call Ana.', in: '3d' }), 'It is set.'];
    const { page, dialog, row, request } = await open(() => turns.shift(), {}, userSession().env);
    await ask(page, 'Remind me in three days');
    await button(page, 'Start at login').click();
    await page.getByText('Vaultroom now starts at login.').waitFor();
    expect((await request('service', {})).installed).toBe(true);
    await button(page, 'Jobs').click();
    await row('Call Ana.')
      .getByText(/^Once · Next on /)
      .waitFor();
    expect(await dialog.getByText('only while').count()).toBe(0);
  });

  test('a job written by hand asks for approval, and a broken one gives its fault', async () => {
    const { page, dialog, row } = await open(undefined, { ...BY_HAND, ...BROKEN });
    const banner = page.getByText('A job that was written by hand waits for your approval.');
    await banner.waitFor();
    await button(page, 'Review').click();
    await row('Needs mending').getByText(/cron/i).waitFor();
    expect(await violations(page, 'dialog')).toEqual([]);
    await button(row('water the plants'), 'Approve').click();
    await button(row('water the plants'), 'Run now').waitFor();
    await banner.waitFor({ state: 'detached' });
    await dialog.getByRole('searchbox').fill('PLANTS');
    await dialog.getByText(/^1 job$/).waitFor();
  });

  test('a quiet answer is folded, and is neither unread nor a notice', async () => {
    const turns = [schedule({ message: 'Tidy up.', in: '3d', answer: 'nowhere' }), 'It is set.', 'All tidy.'];
    const { page, request } = await open(() => turns.shift(), { 'Vaultroom/Channels/work/work.md': '' });
    await request(
      'answers',
      await request('post', { channel: 'work', text: 'Tidy later' }).then(({ channel, message }) => ({
        channel,
        id: message.id,
      })),
    );
    await request('markRead', { channel: 'work' });
    const { id } = (await request('jobs', {})).jobs[0];
    await request('changeJob', { id, action: 'run' });
    await eventually(async () => (await request('history', { channel: 'work', limit: 1 })).messages[0].text).toBe(
      'All tidy.',
    );
    expect((await request('unread', {})).conversations).toEqual([]);
    expect(await page.locator('.vr-notice').filter({ hasText: 'All tidy.' }).count()).toBe(0);

    await page.getByRole('button', { name: /^work/ }).click();
    const line = page.getByRole('button', { name: /^Assistant All tidy/ });
    expect((await line.boundingBox()).height).toBeLessThan(30);
    await line.click();
    await messages(page, 'agent').getByText('All tidy.').waitFor();
  });

  test('subagents show at work, open their thread, lead back, and stop', async () => {
    const porto = Promise.withResolvers();
    const tasks = ['Research Porto', 'Research Faro'].map((task) => ({ name: 'scheduler__task', args: { task } }));
    const { page, request } = await open(({ prompt, toolResults }) => {
      if (!prompt.includes('Compare them'))
        return prompt.includes('Research Porto') ? porto.promise : { text: 'Faro', hang: true };
      return toolResults.length > 0 || prompt.includes('Porto is cheap') ? 'Noted.' : { tools: tasks };
    });
    await ask(page, '/new Holiday');
    await page.getByPlaceholder(/Holiday/).waitFor();
    await ask(page, 'Compare them');
    const list = page.getByRole('list', { name: 'Subagents at work' });
    await button(page, 'Jobs, 2 subagents at work').waitFor();
    expect(await violations(page, '.vaultroom')).toEqual([]);
    await list.getByRole('link', { name: 'Research Faro' }).click();
    await messages(page, 'subagent').getByText('Research Faro').waitFor();
    await button(page, 'Back to the conversation that started it').click();
    await page.getByPlaceholder(/Holiday/).waitFor();

    porto.resolve('Porto is cheap.');
    await messages(page, 'subagent')
      .filter({ hasText: 'Porto is cheap.' })
      .getByRole('link', { name: 'Thread: Research Porto' })
      .waitFor();
    await eventually(async () => (await request('unread', {})).conversations).toEqual([]);
    await button(list, 'Stop subagent: Research Faro').click();
    await list.waitFor({ state: 'detached' });
    expect((await request('subagents', {})).subagents).toEqual([]);
  });

  test('the settings tab writes the properties of the scheduler', async () => {
    const vault = await makeVault();
    const { request } = await connectSocket(await vault.serve());
    const { page } = await openPlugin(vault.folder, { scripts: ['settings-window.ts'] });
    await page.evaluate(() => window.openSettings());
    const tab = page.locator('#settings');
    await button(tab, 'Assistant').click();
    const field = (name) => tab.getByLabel(name, { exact: true });
    const choices = { 'Jobs and subagents': 'false', 'Ask before scheduling': 'true', 'Missed jobs': 'skip' };
    const typed = {
      'Time zone': 'Europe/Lisbon',
      'Time limit of a job': '2h',
      'Runs a day': '20',
      'Subagents at once': '2',
      'Chain depth': '3',
    };
    for (const [name, value] of Object.entries(choices)) await field(name).selectOption(value);
    for (const [name, value] of Object.entries(typed))
      await field(name)
        .fill(value)
        .then(() => field(name).blur());
    await eventually(async () => (await request('settings', {})).agents[0].values).toMatchObject({
      ...{ scheduler: 'false', schedulerAsk: 'true', late: 'skip', timeZone: 'Europe/Lisbon' },
      ...{ firingLimit: '2h', perDay: '20', subagents: '2', chainDepth: '3' },
    });
  });
});

describe.each([false, true])('vaultroom jobs, with a running bridge: %s', (serves) => {
  test('lists, approves, pauses, resumes, runs and cancels', async () => {
    const model = await startModel(() => 'Water them.');
    const vault = await makeVault({ ...BY_HAND, ...BROKEN }, model.env);
    if (serves) await vault.serve();
    const jobs = (...words) => vault.run(['jobs', ...words]);
    const plants = async () =>
      JSON.parse((await jobs('list', '--json')).stdout).jobs.find(({ path }) => path.endsWith('plants.md'));
    const { id, ...job } = await plants();
    expect(job).toMatchObject({ agent: 'assistant', state: 'unapproved' });
    await jobs('approve', id);
    expect(Date.parse((await plants()).next)).toBeGreaterThan(Date.now());
    await jobs('pause', id);
    const { stdout } = await jobs();
    expect(stdout).toContain('Paused · On Saturdays at 09:00');
    expect(stdout).toContain(`Needs mending · ${FOLDER}/rent.md`);
    await jobs('resume', id);
    const ran = await jobs('run', id);
    if (!serves) expect(ran).toMatchObject({ code: 1, stderr: expect.stringContaining('No bridge is running') });
    else await eventually(async () => (await plants()).last?.outcome).toBe('answered');
    await jobs('cancel', id);
    expect(await plants()).toBeUndefined();
    expect(await jobs('cancel', id)).toMatchObject({ code: 1, stderr: expect.stringContaining(id) });
  }, 90_000);
});
