import { basename } from 'node:path';
import type { RoomState } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';
import type { Config } from '../access/config.ts';
import { agentsOf } from '../access/members.ts';
import type { Vault } from '../vault/vault.ts';

/** The configuration as views show it. */
export function roomState(vault: Vault, config: Config): RoomState {
  const works = ({ fault }: { fault?: string }) => fault === undefined;
  return {
    version: VERSION,
    vault: basename(vault.folder),
    model: config.model,
    paused: config.paused,
    agents: config.agents.filter(works).map(({ id, name, role }) => ({ id, name, role })),
    channels: config.channels.map((channel) => ({
      id: channel.id,
      name: channel.name,
      topic: channel.topic,
      agents: agentsOf(config, channel)
        .filter(works)
        .map(({ id }) => id),
    })),
    problems: config.problems,
  };
}
