import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { createAcpHarness } from '../../../bridge/harness/acp/acp.ts';

export const AGENT = fileURLToPath(new URL('../../support/acp-agent.mjs', import.meta.url));
const NO_TOOLS = { list: () => [], call: () => Promise.reject(new Error('There are no tools.')) };

export const step = (name, value?) => `do ${name} ${value === undefined ? '' : JSON.stringify(value)}\n`;

export function toolbox(run, readOnly = true) {
  const listing = { name: 'echo', title: 'Echo', description: 'Echoes', readOnly, input: { type: 'object' } };
  return { list: () => [listing], call: async (_name, args) => ({ text: await run(args) }) };
}

/** A process that nobody has reaped yet is over too. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function scripted({ flags = [], command = process.execPath, env = {}, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'vaultroom-acp-'));
  const harness = createAcpHarness({
    program: { id: 'scripted', name: 'Scripted', command, args: [AGENT, ...flags] },
    device: { path: (name) => join(folder, name) },
    env: { PATH: process.env.PATH, ...env },
    ...options,
  });
  onTestFinished(async () => {
    await harness.close();
    rmSync(folder, { recursive: true, force: true });
  });
  async function run(message, { prompt = {}, onProgress = undefined, ...request } = {}) {
    const progress = [];
    const outcome = await harness.run({
      conversation: 'general/assistant',
      prompt: { system: 'Be brief.', context: [], message, images: [], ...prompt },
      tools: NO_TOOLS,
      signal: new AbortController().signal,
      onProgress: (one) => (progress.push(one), onProgress?.(one)),
      ...request,
    });
    return { ...outcome, progress };
  }
  const facts = async (request?) => JSON.parse((await run(step('facts'), request)).text);
  return { harness, folder, run, facts };
}
