import { basename } from 'node:path';
import type { ChannelState } from '../../core/channel-protocol.ts';
import type { Channel } from '../../core/notes.ts';
import type { RoomState } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';
import type { Config } from '../access/config.ts';
import { agentsOf, hasPerson, isOpen, isSamePerson, peopleOf, selfOf } from '../access/members.ts';
import type { Vault } from '../vault/vault.ts';
import { waitingIn } from './membership.ts';

const works = ({ fault }: { fault?: string }) => fault === undefined;

/** The configuration as views show it. */
export function roomState(vault: Vault, config: Config): RoomState {
  return {
    version: VERSION,
    vault: basename(vault.folder),
    model: config.model,
    paused: config.paused,
    agents: config.agents.filter(works).map(({ id, name, role }) => ({ id, name, role })),
    person: config.person,
    channels: config.channels.map((channel) => channelStateOf(config, channel)),
    problems: config.problems,
  };
}

export function channelStateOf(config: Config, channel: Channel): ChannelState {
  const { id, name, topic, mode, archived, requests } = channel;
  const isMember = hasPerson(config, channel);
  const own = isMember ? undefined : requests.findLast(({ person }) => isSamePerson(person, selfOf(config)));
  return {
    id,
    name,
    topic: isMember ? topic : '',
    mode,
    archived,
    agents: agentsOf(config, channel)
      .filter(works)
      .map(({ id }) => id),
    people: peopleOf(config, channel),
    isOpen: isOpen(config, channel),
    isMember,
    requests: isMember ? [...new Set(waitingIn(config, channel).map(({ person }) => person))] : [],
    asked: own?.answer === 'declined' ? 'declined' : own && !own.answer ? 'waiting' : undefined,
  };
}
