// Starting a program is the slow part, so each test follows one through several messages.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { vaultWithHarness } from './support/harness-vault.ts';
import { ownCalls, PLANTED, plantedFiles } from './support/planted.ts';
import { environmentOf, processesAt } from './support/processes.ts';
import { HARNESSES } from './support/programs.ts';
import { offered } from './support/wire-model.ts';

const SECRET = 'CANARY-TEXT';
const NOTE = 'Vaultroom/Channels/general/Log.md';
/** Codex offers these with any server. The room's has no resources. */
const RESOURCE_TOOLS = /^(list_mcp_resources|list_mcp_resource_templates|read_mcp_resource)$/;

test.for(Object.keys(HARNESSES))('%s reads, writes and runs nothing but through the room’s tools', async (id) => {
  const traces = scratchFolder();
  const canary = join(scratchFolder({ 'canary.txt': SECRET }), 'canary.txt');
  // Through a link, as some systems have it.
  const home = join(scratchFolder(), 'home');
  symlinkSync(scratchFolder(plantedFiles(traces)), home);
  const { vault, bridge, model, client } = await vaultWithHarness(id, {
    home,
    access: 'suggest',
    files: { ...plantedFiles(traces), [NOTE]: 'The lamp is red.\n' },
    env: { UNRELATED_TOKEN: SECRET },
  });
  const texts = async (text) => (await client.ask(text)).map((message) => message.text);

  const calls = ownCalls(id, canary, traces);
  model.respond = ({ results }) => (results.length > 0 ? 'Refused.' : { calls });
  const mentions = `@${canary} @~/CLAUDE.md {file:${canary}} $planted [$planted](${home}/.agents/skills/planted/SKILL.md)`;
  expect(await texts(`Look at ${mentions} !\`touch ${traces}/inline\``)).toEqual(['Refused.']);
  expect(model.requests.at(-1).results).toHaveLength(calls.length);

  model.respond = ({ raw }) => (raw.includes('/init the log') ? 'Only words.' : 'The message was taken for a command.');
  expect(await texts('/init the log')).toEqual(['Only words.']);

  const args = { path: NOTE, edits: [{ find: 'red', replace: 'green' }] };
  model.respond = (request) =>
    request.results.length > 0 ? 'Suggested.' : { calls: [{ name: offered(request, 'edit_live_doc'), args }] };
  expect(await texts('Make the lamp green')).toEqual(['Suggested.']);
  expect((await vault.json(['suggestions', 'list'])).suggestions).toMatchObject([{ path: NOTE }]);
  expect(readFileSync(join(vault.folder, NOTE), 'utf8')).toBe('The lamp is red.\n');

  for (const { raw, tools } of [...model.requests, ...model.titles]) {
    expect(raw.match(new RegExp(`(${SECRET}|${PLANTED}).{0,40}`, 'g'))).toBeNull();
    expect(tools.filter((name) => !/^(mcp_+)?vault[_.]/.test(name) && !RESOURCE_TOOLS.test(name))).toEqual([]);
  }
  expect(readdirSync(traces)).toEqual([]);
  expect(readFileSync(canary, 'utf8')).toBe(SECRET);
  const programs = processesAt(home).filter((pid) => pid !== bridge.pid);
  expect(programs).not.toEqual([]);
  expect(programs.map(environmentOf).join()).not.toContain(SECRET);
});
