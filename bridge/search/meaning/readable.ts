import type { Config } from '../../access/config.ts';
import { Gate } from '../../access/gate.ts';
import { agentsOf } from '../../../core/room/members.ts';
import type { Vault } from '../../vault/vault.ts';

const known = new WeakMap<Config, (path: string) => boolean>();

/**
 * Whether any agent may read a file, in any channel: nothing else is embedded. One configuration always gives the same
 * function. Throws while agents are paused, since then it is not certain.
 */
export function readableUnder(vault: Vault, config: Config): (path: string) => boolean {
  if (config.paused) throw new Error(`Agents are paused. ${config.paused}.`);
  const readable = known.get(config) ?? judge(vault, config);
  known.set(config, readable);
  return readable;
}

function judge(vault: Vault, config: Config): (path: string) => boolean {
  // A channel's agents all search the same files.
  const gates = config.channels.flatMap((channel) => {
    const agent = agentsOf(config, channel).find(({ fault }) => !fault);
    return agent && !channel.fault ? new Gate(vault, config, agent, channel) : [];
  });
  return (path) => gates.some((gate) => gate.maySearch(path));
}
