// Which channels hear of a note, and which of them a comment goes to.
import type { Agent, Channel } from '../../../core/notes.ts';
import { isWithin } from '../../../core/paths.ts';
import type { Config } from '../../access/config.ts';
import type { Gate, Grant } from '../../access/gate.ts';
import { agentsOf, hasPerson } from '../../../core/room/members.ts';

/** A channel, and those of its agents that a comment calls. */
export interface Audience {
  channel: Channel;
  agents: Agent[];
}

/** A gate for each channel that can take an event from this device's person. general comes first. */
export function listeningGates(config: Config, gateFor: (grant: Grant) => Gate): Gate[] {
  if (config.paused) return [];
  return config.channels
    .filter((channel) => !channel.fault && !channel.archived && hasPerson(config, channel))
    .filter((channel) => agentsOf(config, channel).some(({ fault }) => !fault))
    .map(({ id }) => gateFor({ channel: id }));
}

/**
 * Shares the mentioned agents out among the channels that read the note, each to one. The channel that has most of
 * them comes first; then the one that names the closest folder above the note; then general; then the first by name.
 */
export function audiencesOf(path: string, mentioned: Agent[], gates: Gate[]): Audience[] {
  const closeness = ({ reads, writes }: Channel) =>
    Math.max(0, ...[...reads, ...writes].filter((folder) => isWithin(path, folder)).map(({ length }) => length));
  const [best] = gates
    .filter((gate) => gate.mayList(path))
    .map(({ config, channel }) => {
      const members = agentsOf(config, channel);
      return { channel, agents: mentioned.filter((agent) => members.includes(agent)) };
    })
    .sort((a, b) => b.agents.length - a.agents.length || closeness(b.channel) - closeness(a.channel));
  if (!best || best.agents.length === 0) return [];
  const rest = mentioned.filter((agent) => !best.agents.includes(agent));
  return [best, ...audiencesOf(path, rest, gates)];
}
