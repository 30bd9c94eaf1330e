import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { connectSocket } from '../support/clients.ts';
import { makeVault, NODE, run } from '../support/command.ts';
import { until } from '../support/errands.ts';
import { readFiles } from '../support/folders.ts';
import { KEY, programServer } from '../support/mcp-servers.ts';

const AGENT = fileURLToPath(new URL('../support/acp-agent.mjs', import.meta.url));
const calling = (name, args = {}) => `do call ${JSON.stringify({ name, args })}`;

/** A running bridge whose assistant is on the scripted agent, with web access and the server `demo`. */
async function served() {
  const vault = await makeVault({ 'Vaultroom/Skills/trip/SKILL.md': 'Plan a trip.\n\ndo say "To $ARGUMENTS."\n' });
  await run(['harness', '--vault', vault.folder, 'add', 'mine', '--default', '--', NODE, AGENT]);
  const { request } = await connectSocket(await vault.serve());
  const server = programServer();
  await request('addServers', {
    json: JSON.stringify({ mcpServers: { demo: server.definition } }),
    agents: ['assistant'],
  });
  await request('checkServers');
  await request('setWeb', { agent: 'assistant', on: true });
  const waiting = async () => (await request('permissions')).requests;
  const asked = async () => {
    await until(async () => expect(await waiting()).toHaveLength(1));
    return (await waiting())[0];
  };
  const say = async (text) => (await vault.json(['say', text])).replies[0].text;
  return { vault, request, server, waiting, asked, say };
}

describe.skipIf(process.platform === 'win32')('an agent on a harness', () => {
  test('has skills', async () => {
    const { say } = await served();
    expect(await say('/trip Porto')).toBe('To Porto.');
    expect(await say(calling('read_skill', { name: 'trip' }))).toContain('Plan a trip.');
  });

  test('has a server’s tools without its key, and asks before one that writes', async () => {
    const { vault, request, server, asked, say } = await served();
    const said = say(`${calling('demo__fail')}\n${calling('demo__send', { text: 'Hello' })}`);
    const { id } = await asked();
    expect(server.lines()).not.toContain('sent Hello');
    await request('answerPermission', { id, answer: 'allow' });
    expect(await said).toMatch(/The key \[hidden\] is wrong[^]*Sent\./);
    expect(JSON.stringify(readFiles(join(vault.folder, 'Vaultroom')))).not.toContain(KEY);
  });

  test.each([
    ['demo__send', { text: 'Hello' }],
    ['web_fetch', { url: 'https://ferns.invalid/' }],
  ])('withdraws its request for %s when the program dies', async (name, args) => {
    const { vault, waiting, asked, say } = await served();
    // The pid is in the first reply, and the second turn runs on the same process.
    const pid = Number(/^\d+/.exec(await say('@assistant do child'))[0]);
    const said = vault.run(['say', calling(name, args)]);
    await asked();
    process.kill(pid, 'SIGKILL');
    await until(async () => expect(await waiting()).toEqual([]));
    const { stdout, stderr } = await said;
    expect(stdout + stderr).toContain('exited in the middle of the turn');
  });
});
