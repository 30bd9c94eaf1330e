import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { AGENT, isRunning, scripted, step, toolbox } from './scripted.ts';

const SOON = { timeout: 10_000 };
const pidsIn = (text) => text.trim().split(' ').map(Number);
const allEnd = (pids) => expect.poll(() => pids.filter(isRunning), SOON).toEqual([]);
const call = step('call', { name: 'echo', args: {} });

function stopAtText() {
  const stop = new AbortController();
  return { signal: stop.signal, onProgress: ({ type }) => type === 'delta' && stop.abort() };
}

describe('a stop', () => {
  test('keeps the text, and the process when it obeys', async () => {
    const { run, facts } = scripted({ timing: { cancelMs: 20_000 } });
    const { end, text } = await run(step('facts') + step('wait'), stopAtText());
    expect(end).toBe('stopped');
    expect(await facts()).toMatchObject({ pid: JSON.parse(text).pid, open: 1 });
  });

  test('kills a process that does not obey, with its children', async () => {
    const { text } = await scripted({ timing: { cancelMs: 50 } }).run(step('child') + step('hang'), stopAtText());
    await allEnd(pidsIn(text));
  });

  test('waits for a tool that writes', async () => {
    const stop = new AbortController();
    let isWritten = false;
    const tools = toolbox(async () => (stop.abort(), await sleep(100), String((isWritten = true))), false);
    expect((await scripted().run(call, { tools, signal: stop.signal })).end).toBe('stopped');
    expect(isWritten).toBe(true);
  });

  test('does not wait for a start', async () => {
    const signal = AbortSignal.timeout(50);
    expect((await scripted({ flags: ['--mute'] }).run('', { signal })).end).toBe('stopped');
  });
});

describe('a program', () => {
  test('that exits in a turn is reported, and started again for the next', async () => {
    const { run } = scripted();
    const { failure, text } = await run(step('child') + step('exit', 'Error: out of memory'));
    expect(failure).toBe(
      'Scripted exited in the middle of the turn with code 7 (Error: out of memory). The next message starts it again.',
    );
    expect((await run(step('say', 'Back'))).text).toBe('Back');
    await allEnd(pidsIn(text));
  });

  test('that was killed while idle is started again', async () => {
    const { facts, folder } = scripted();
    const { pid } = await facts();
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => readdirSync(join(folder, 'harnesses/scripted')), SOON).toEqual(['home']);
    expect((await facts()).pid).not.toBe(pid);
  });

  test('that hangs is timed out', async () => {
    const { failure } = await scripted({ timing: { stallMs: 100 } }).run(step('hang'));
    expect(failure).toContain('stopped answering');
  });

  test('is not timed out while a tool is running', async () => {
    const { run } = scripted({ timing: { stallMs: 3000 } });
    expect((await run(call, { tools: toolbox(() => sleep(3300, 'Slow')) })).text).toBe('Slow');
  });

  test.each([
    [{ command: '/no/such/program' }, '/no/such/program was not found'],
    [{ flags: ['--broken'] }, 'exited with code 3 before it was ready (Error: no such module)'],
    [{ flags: ['--mute'], timing: { startMs: 100 } }, 'was not ready after'],
  ])('that cannot start says why: %j', async (options, words) => {
    expect((await scripted(options).run('')).failure).toContain(words);
  });

  test('that is idle is closed', async () => {
    await allEnd([(await scripted({ timing: { idleMs: 50 } }).facts()).pid]);
  });

  test('that cannot close sessions is replaced before they pile up', async () => {
    const { facts } = scripted({ flags: ['--bare'] });
    const open = [];
    for (let turn = 0; turn < 21; turn++) open.push((await facts()).open);
    expect(open.slice(-2)).toEqual([20, 1]);
  });

  test('ends with the harness, and leaves no folder', async () => {
    const { run, harness, folder } = scripted();
    const { text } = await run(step('child'));
    await harness.close();
    expect(readdirSync(join(folder, 'harnesses/scripted'))).toEqual(['home']);
    await allEnd(pidsIn(text));
  });

  test.skipIf(process.platform === 'win32')('ends when the bridge is killed', async () => {
    const { folder } = scripted();
    const script = `
      import { createAcpHarness } from './acp.ts';
      const [agent, folder, message] = process.argv.slice(2);
      const program = { id: 'scripted', name: 'Scripted', command: process.execPath, args: [agent] };
      await createAcpHarness({ program, device: { path: (name) => folder + '/' + name }, env: {} }).run({
        prompt: { system: '', context: [], message, images: [] },
        tools: { list: () => [] },
        signal: new AbortController().signal,
        onProgress: ({ type, text }) => type === 'delta' && console.log(text),
      });`;
    const outfile = join(folder, 'bridge.mjs');
    await build({
      stdin: { contents: script, resolveDir: fileURLToPath(new URL('../../../bridge/harness/acp', import.meta.url)) },
      banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
      bundle: true,
      platform: 'node',
      format: 'esm',
      outfile,
    });
    const bridge = spawn(process.execPath, [outfile, AGENT, folder, step('child') + step('hang')]);
    const pids = pidsIn(String(await once(bridge.stdout, 'data')));
    expect(pids.filter(isRunning)).toHaveLength(2);
    bridge.kill('SIGKILL');
    await allEnd(pids);
    await expect.poll(() => readdirSync(join(folder, 'harnesses/scripted')), SOON).toEqual(['home']);
  });
});
