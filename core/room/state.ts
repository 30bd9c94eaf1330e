import type { ChannelState } from '../channel-protocol.ts';
import { PI } from '../harnesses.ts';
import type { Channel } from '../notes.ts';
import type { RoomState } from '../protocol.ts';
import { VERSION } from '../version.ts';
import { agentsOf, hasPerson, isOpen, isSamePerson, peopleOf, selfOf, waitingIn } from './members.ts';
import type { Roster } from './roster.ts';

const works = ({ fault }: { fault?: string }) => fault === undefined;

/** The room as views show it. `vault` is the name of its vault. */
export function roomStateOf(vault: string, config: Roster): RoomState {
  return {
    version: VERSION,
    vault,
    model: config.model,
    harness: config.harness,
    paused: config.paused,
    agents: config.agents.filter(works).map(({ id, name, role }) => ({ id, name, role })),
    selfSufficient: config.agents.filter(({ model, harness = PI }) => model ?? harness !== PI).map(({ id }) => id),
    person: config.person,
    channels: config.channels.map((channel) => channelStateOf(config, channel)),
    problems: config.problems,
  };
}

export function channelStateOf(config: Roster, channel: Channel): ChannelState {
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
