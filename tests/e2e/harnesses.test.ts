import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { connectSocket } from '../support/clients.ts';
import { makeVault, run } from '../support/command.ts';
import { askedIn, until } from '../support/errands.ts';
import { readFiles } from '../support/folders.ts';
import { programsIn, scriptedHarness } from '../support/harness-programs.ts';
import { startModel } from '../support/model-server.ts';

const ada = (fields) => ({ 'Vaultroom/Agents/ada.md': `---\nname: Ada\nrole: Sums\n${fields}\n---\n` });
const replyTo = async (vault, text) => (await vault.json(['say', text])).replies.map((reply) => reply.text).join();
/** With the vault before the words, since all that follows `--` is the command. */
const harnessIn = (vault, words, env) => run(['harness', '--vault', vault.folder, ...words], { env });
const hasEnded = (pid) => until(() => expect(() => process.kill(pid, 0)).toThrow());

describe.skipIf(process.platform === 'win32')('harnesses', () => {
  test('are listed with their command and download, kept on the device, and refused with the cause', async () => {
    const folder = programsIn(['claude', 'npx']);
    const vault = await makeVault(ada('harness: claude'), { VAULTROOM_HARNESS_PATH: folder });
    const before = readFiles(vault.folder);
    const { harnesses } = await vault.json(['harness', 'list']);
    expect(harnesses.map(({ state }) => state)).toEqual(['found', 'missing', 'missing', 'missing']);
    expect((await vault.run(['doctor'])).stdout).toMatch(/ada\.md: Claude Code is off on this device/);

    const { stdout } = await vault.run(['harness', 'on', 'Claude', '--default']);
    expect(stdout).toMatch(/npx -y @agentclientprotocol\/claude-agent-acp@[\d.]+\n.*about \d+ MB/);
    expect((await vault.json(['harness'])).default).toBe('claude');
    expect((await vault.run(['doctor'])).code).toBe(0);
    expect(readFiles(vault.folder)).toEqual(before);

    for (const [words, cause] of [
      ['on codex', /Codex was not found/],
      ['default gemini', /Gemini CLI is off/],
      ['off nope', /"nope" is not available/],
      ['add claude -- npx', /is the id of Claude Code/],
      ['add ../up -- npx', /cannot be an id/],
      ['add mine -- nowhere', /nowhere was not found/],
      ['add mine', /Usage/],
    ]) {
      const { code, stderr } = await harnessIn(vault, words.split(' '), { VAULTROOM_HARNESS_PATH: folder });
      expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
    }

    rmSync(join(folder, 'npx'));
    expect((await vault.run(['doctor'])).stdout).toMatch(/npx is no longer there/);
    await vault.json(['harness', 'off', 'claude']);
    expect((await vault.json(['harness'])).default).toBe('pi');
  });

  test('a default harness and no key is a whole set-up', async () => {
    const harness = await scriptedHarness(({ prompt, hasTools }) => {
      if (prompt.includes('Reply with one JSON object')) return '{"choice": "ada", "confidence": 0.9}';
      if (prompt.includes('You rewrite a passage')) return 'Short.';
      if (!hasTools) return 'They spoke of sums.';
      if (prompt.includes('You are a subagent.')) return 'Counted seven.';
      const asked = askedIn({ prompt });
      const heard = /Counted seven|Ring the bell/.exec(asked);
      if (heard) return `Heard: ${heard}`;
      if (asked.includes('Delegate'))
        return { call: { name: 'scheduler__task', arguments: { task: 'Count' } }, text: 'Sent.' };
      if (asked.includes('Plan'))
        return {
          call: { name: 'scheduler__schedule', arguments: { message: 'Ring the bell', in: '1s' } },
          text: 'Set.',
        };
      return 'Four.';
    });
    const vault = await makeVault({ ...ada('model: large'), 'Note.md': 'Very long.\n' });
    await harnessIn(vault, ['add', 'mine', '--default', '--', ...harness.command]);
    const bridge = await vault.serve();
    const session = await connectSocket(bridge);
    const written = (pattern) =>
      until(() => expect(Object.values(readFiles(join(vault.folder, 'Vaultroom/Channels'))).join()).toMatch(pattern));

    expect((await vault.json(['say', 'Two and two?'])).replies).toMatchObject([{ from: 'ada', text: 'Four.' }]);
    expect(harness.asked).toMatchObject([{ hasTools: false }, { hasTools: true, model: 'large' }]);
    expect((await session.request('spending', { days: 1 })).today).toEqual({ cost: 0, unpriced: 240 });

    const selection = { id: 'one', path: 'Note.md', text: 'Very long.\n', from: 0, to: 10, instruction: 'Shorten' };
    expect(await session.request('rewrite', selection)).toEqual({ outcome: 'suggested' });
    await replyTo(vault, '@Ada Delegate');
    await written(/Heard: Counted seven/);
    await replyTo(vault, '@Ada Plan');
    await written(/Heard: Ring the bell/);
    for (let count = 0; count < 5; count++) await replyTo(vault, `@Ada ${'sums '.repeat(400)}`);
    await written(/They spoke of sums/);

    await bridge.kill('SIGTERM');
    for (const pid of new Set(harness.asked.map(({ pid }) => pid))) await hasEnded(pid);
  });

  test("changes hold with no restart, and Pi's models stay with Pi", async () => {
    const model = await startModel(() => 'From Pi.');
    const harness = await scriptedHarness(() => 'From the harness.');
    const vault = await makeVault(ada('model: local/private'), {
      VAULTROOM_MODEL: 'local/m',
      VAULTROOM_BASE_URL: model.url,
    });
    await vault.serve();
    expect(await replyTo(vault, '@Assistant hello')).toBe('From Pi.');

    const { stdout } = await harnessIn(vault, ['add', 'mine', '--default', '--', ...harness.command]);
    expect(stdout).toMatch(/cannot switch off this program’s own tools[^]*in their notes: Ada/);
    expect(await replyTo(vault, '@Assistant hello')).toBe('From the harness.');
    expect(await replyTo(vault, '@Ada hello')).toBe('From Pi.');
    expect(harness.asked.map((turn) => turn.model)).toEqual([undefined]);

    await vault.json(['harness', 'off', 'mine']);
    await hasEnded(harness.asked[0].pid);
    expect(await replyTo(vault, '@Assistant hello')).toBe('From Pi.');
  });
});
