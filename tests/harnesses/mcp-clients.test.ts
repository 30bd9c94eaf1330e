// `vaultroom mcp` as other people's clients see it, set up by the lines that it prints.
import { exec, execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { vaultAt } from '../support/command.ts';
import { scratchFolder } from '../support/folders.ts';
import { harnessEnvironment } from './support/programs.ts';

const INSPECTOR = join(import.meta.dirname, 'node_modules/.bin/mcp-inspector');

/** A vault with an awkward name, and the text that sets `client` up for it. */
async function setUp(client) {
  const name = `Ada's "notes" & é`;
  const folder = join(scratchFolder({ [`${name}/Plan.md`]: 'Plant the tulips.' }), name);
  const vault = vaultAt(folder, { VAULTROOM_HOME: scratchFolder() });
  await vault.json(['init']);
  return { folder, text: (await vault.json(['mcp', '--setup', client])).clients[0].text };
}

test.each([
  ['claude', /vaultroom: .* Connected/],
  // Codex lists a server without starting it.
  ['codex', /vaultroom .* enabled/],
  ['gemini', /vaultroom: .* Connected/],
  ['opencode', /vaultroom connected/],
])('%s takes its set-up line', async (id, listed) => {
  const { folder, text } = await setUp(id);
  const switches = { GEMINI_CLI_TRUST_WORKSPACE: 'true', OPENCODE_DISABLE_MODELS_FETCH: '1' };
  const env = { ...harnessEnvironment(id, scratchFolder(), ''), ...switches };
  const run = (line) => promisify(exec)(`${line} </dev/null 2>&1`, { env, cwd: scratchFolder() });
  await run(text);
  const shown = stripVTControlCharacters((await run(`${id} mcp list`)).stdout);
  expect(shown).toMatch(listed);
  expect(shown).toContain(folder);
});

test('the official Inspector finds no fault in the schemas, and calls the tools', async () => {
  const home = scratchFolder();
  const config = join(home, 'config.json');
  writeFileSync(config, (await setUp('claude-desktop')).text);
  async function inspect(...args) {
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      [INSPECTOR, '--cli', '--config', config, '--server', 'vaultroom', '--format', 'json', '--method', ...args],
      { env: { HOME: home, PATH: process.env.PATH, MCP_INSPECTOR_SECRET_STORE: 'memory' } },
    );
    return { ...JSON.parse(stdout).result, stderr };
  }
  const call = async (name, args) =>
    (await inspect('tools/call', '--tool-name', name, '--tool-args-json', JSON.stringify(args))).structuredContent;

  const { tools, stderr } = await inspect('tools/list', '--strict');
  expect(stderr).not.toMatch(/^(Warning|Error): /m);
  expect(tools.find(({ name }) => name === 'search_room')).toMatchObject({
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    outputSchema: { required: ['hits'] },
  });
  expect((await call('search_room', { query: 'tulips' })).hits).toMatchObject([{ path: 'Plan.md' }]);
  const { path } = await call('remember', { title: 'Tea', body: 'Green, no sugar.' });
  expect((await call('recall_memory', { query: 'tea' })).hits).toMatchObject([{ path }]);
  expect(await call('edit_live_doc', { path: 'Plan.md', edits: [{ append: 'Water them.' }] })).toMatchObject({
    outcome: 'suggested',
  });
});
