import { onTestFinished } from 'vitest';
import { connectSocket } from '../../support/clients.ts';
import { makeVault } from '../../support/command.ts';
import { scratchFolder } from '../../support/folders.ts';
import { HARNESSES, harnessEnvironment } from './programs.ts';
import { startWireModel } from './wire-model.ts';

/** A vault whose assistant runs on that harness, its bridge, a socket to it, and the model behind it. */
export async function vaultWithHarness(id, { files = {}, home = scratchFolder(), env = {}, access = 'write' } = {}) {
  const model = await startWireModel();
  onTestFinished(model.close);
  const agent = `---\nid: assistant\nname: Assistant\nharness: ${id}\nmodel: ${HARNESSES[id].model}\naccess: ${access}\n---\nYou keep the lighthouse log.\n`;
  const vault = await makeVault(files, { ...harnessEnvironment(id, home, model.url), ...env });
  vault.write({ 'Vaultroom/Agents/assistant.md': agent });
  await vault.json(['harness', 'on', id]);
  const bridge = await vault.serve();
  // Asked to end, the bridge takes its harnesses with it.
  onTestFinished(() => bridge.kill('SIGTERM'));
  return { vault, bridge, model, home, client: await connectSocket(bridge) };
}
