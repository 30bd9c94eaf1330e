// Finding channels and agents by what a person calls them, and who is in which channel.
import { DEFAULT_AGENT, DEFAULT_CHANNEL } from '../../core/layout.ts';
import type { Agent, Channel } from '../../core/notes.ts';
import { baseName, fold, withoutMd } from '../../core/paths.ts';
import type { Config } from './config.ts';

function byIdOrName<T extends { id: string; name: string }>(all: T[], given: string): T | undefined {
  const wanted = fold(given.trim());
  const bare = wanted.replace(/^[#@]/, '');
  return all.find(({ id }) => fold(id) === bare) ?? all.find(({ name }) => [wanted, bare].includes(fold(name)));
}

export function lookUpChannel({ channels }: Config, given = DEFAULT_CHANNEL): Channel | undefined {
  return byIdOrName(channels, given);
}

export function findChannel(config: Config, given = DEFAULT_CHANNEL): Channel {
  const channel = lookUpChannel(config, given);
  if (channel) return channel;
  const known = config.channels.map(({ name }) => name).join(', ') || 'none';
  throw new Error(
    `There is no channel "${given}" (channels: ${known}). A new folder in ${config.root}/Channels makes one.`,
  );
}

export function findAgent({ agents, root }: Config, given: string): Agent {
  const agent = byIdOrName(agents, given);
  if (agent) return agent;
  const known = agents.map(({ id }) => id).join(', ') || 'none';
  throw new Error(`There is no agent "${given}" (agents: ${known}). A new note in ${root}/Agents makes one.`);
}

/**
 * A channel's agents, first the one that answers by default. Every agent is in general. Another channel has those in
 * its `members`, or the Assistant alone when it has no such property.
 */
export function agentsOf({ agents }: Config, channel: Channel): Agent[] {
  const named = (channel.members ?? [DEFAULT_AGENT]).flatMap(
    (member) =>
      byIdOrName(agents, member) ??
      agents.find(({ path }) => fold(withoutMd(baseName(path))) === fold(baseName(member))) ??
      [],
  );
  return [...new Set(fold(channel.id) === DEFAULT_CHANNEL ? [...named, ...agents] : named)];
}
