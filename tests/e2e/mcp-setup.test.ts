import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { clientSetups } from '../../core/mcp-setup.ts';
import { button, CHROMIUM } from '../support/browser.ts';
import { BRIDGE, makeVault, NODE, vaultAt } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { openPlugin } from '../support/obsidian.ts';

const launchIn = ({ clients: [{ text }] }) => JSON.parse(text).mcpServers.vaultroom;

/** Starts the server as a client does: in another folder, with few variables. */
async function search(launch, query) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ ...launch, cwd: scratchFolder() }));
  const { structuredContent } = await client.callTool({ name: 'search_room', arguments: { query } });
  return structuredContent.hits.map(({ path }) => path);
}

test("the printed set-up starts the server, whatever the vault's name holds", async () => {
  const name = `Ada's $HOME \`id\` & é`;
  const home = scratchFolder();
  const vault = vaultAt(join(scratchFolder({ [`${name}/Plan.md`]: 'Tulips.' }), name), { VAULTROOM_HOME: home });
  await vault.json(['init']);
  const launch = launchIn(await vault.json(['mcp', '--setup', 'Claude', 'Desktop']));
  expect(launch.env).toEqual({ VAULTROOM_HOME: home });
  expect(await search(launch, 'tulips')).toEqual(['Plan.md']);

  if (process.platform === 'win32') return;
  const [{ text }] = (await vault.json(['mcp', '--setup', 'codex'])).clients;
  const words = execFileSync('/bin/sh', ['-c', `printf '%s\\n' ${text}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(words.slice(words.indexOf('--') + 1)).toEqual([launch.command, ...launch.args]);
});

test('on Windows the line is quoted for PowerShell', () => {
  const [, codex] = clientSetups({ command: 'C:\\Program Files\\node.exe', args: ["Ada's ’$x"] }, 'win32');
  expect(codex.text).toBe("codex mcp add vaultroom '--' 'C:\\Program Files\\node.exe' 'Ada''s ’’$x'");
});

test('an unknown client, agent or channel is refused by name', async () => {
  const vault = await makeVault();
  for (const [args, error] of [
    [['--setup', 'emacs'], /"emacs"\. Choose from: claude, codex/],
    [['claude'], /put --setup before/],
    [['--setup', '--agent', 'nobody'], /nobody/],
    [['--setup', '--channel', 'nowhere'], /nowhere/],
  ])
    expect(await vault.run(['mcp', ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(error) });
});

test("the plugin's bridge gives a path that outlasts it, and the next bridge renews what is there", async () => {
  const vault = await makeVault({ 'Plan.md': 'Tulips.' });
  const passing = join(scratchFolder(), 'vaultroom-0123456789abcdef.mjs');
  copyFileSync(BRIDGE, passing);
  const printed = execFileSync(NODE, [passing, 'mcp', '--setup', 'cursor', '--json', '--vault', vault.folder]);
  const launch = launchIn(JSON.parse(printed));
  rmSync(passing);
  expect(await search(launch, 'tulips')).toEqual(['Plan.md']);

  writeFileSync(launch.args[0], '// An older version');
  await vault.serve();
  expect(readFileSync(launch.args[0]).equals(readFileSync(BRIDGE))).toBe(true);
});

test.skipIf(!CHROMIUM)('Settings copies the set-up for the chosen agent', async () => {
  const vault = await makeVault({ 'Vaultroom/Agents/analyst.md': '---\nname: Ada\n---\n' });
  await vault.serve();
  const { page } = await openPlugin(vault.folder, { scripts: ['settings-window.ts'] });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => window.openSettings());
  const tab = page.locator('#settings');
  await button(tab, 'Use from other apps').click();
  await tab.getByLabel('Act as').selectOption('analyst');
  await button(tab, 'Copy').first().click();
  await tab.getByText('Copied. Run this in').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^claude mcp add .* --agent analyst --channel general$/,
  );
});
