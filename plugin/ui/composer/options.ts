import type { Completion } from '../../../core/composer-protocol.ts';
import { ME } from '../../../core/message.ts';
import { fold } from '../../../core/paths.ts';
import { afterMentions, SKILL_PREFIX } from '../../../core/skills/calling.ts';
import { bridgeOf, sessionOf } from '../connection.ts';
import type { Host } from '../host.ts';
import type { SlashCommand } from './commands.ts';
import type { Trigger } from './trigger.ts';

/** What may complete a trigger. */
export async function optionsFor(
  { kind, query, lead = '' }: Trigger,
  host: Host,
  conversation: string,
  commands: readonly SlashCommand[],
): Promise<Completion[]> {
  if (kind === 'mention') return members(host, conversation, fold(query));
  if (kind === 'command') return commandsAndSkills(host, commands, fold(query));
  if (kind === 'skill') {
    const { value } = host.connection;
    return value.state === 'online' && afterMentions(lead, value.room.agents) === '' ? skills(host, fold(query)) : [];
  }
  if (host.writing) return host.writing.complete({ kind, query });
  return (await sessionOf(host.connection).request('complete', { kind, query })).options;
}

async function commandsAndSkills(host: Host, commands: readonly SlashCommand[], query: string): Promise<Completion[]> {
  const own = commands
    .filter(({ name }) => name.startsWith(query))
    .map(({ name, description }) => ({ insert: `/${name}`, label: `/${name}`, detail: description }));
  // Commands work even when the skills cannot be had.
  const others = (await skills(host, query).catch(() => [])).map((skill) => {
    if (!commands.some(({ name }) => skill.insert === `/${name}`)) return skill;
    const insert = `/${SKILL_PREFIX}${skill.insert.slice(1)}`;
    return { ...skill, insert, label: insert };
  });
  // Enter takes the first, so a skill that is typed in full comes before a command that only starts so.
  const isWhole = ({ insert }: Completion) => Number(insert === `/${query}`);
  return [...own, ...others].sort((a, b) => isWhole(b) - isWhole(a));
}

async function skills({ connection, writing }: Host, typed: string): Promise<Completion[]> {
  const query = typed.replace(SKILL_PREFIX, '');
  if (writing && !bridgeOf(connection.value)) return writing.completeSkill(query);
  return (await sessionOf(connection).request('completeSkill', { query })).options;
}

/** The channel's agents, then its other people. */
function members({ connection: { value } }: Host, conversation: string, query: string): Completion[] {
  if (value.state !== 'online') return [];
  const { agents, channels, person } = value.room;
  const channel = channels.find(({ id }) => id === conversation.split('/')[0]);
  const everyone = [
    ...(channel?.agents ?? []).flatMap((id) => agents.find((agent) => agent.id === id) ?? []),
    ...(channel?.people ?? []).flatMap((name) =>
      [person, ME].includes(name) ? [] : { id: name, name, role: 'Person' },
    ),
  ];
  const isShared = (name: string) => everyone.filter((one) => fold(one.name) === fold(name)).length > 1;
  return everyone
    .filter(({ id, name }) => ` ${fold(name)}`.includes(` ${query}`) || fold(id).startsWith(query))
    .map(({ id, name, role }) => ({ insert: `@${isShared(name) ? id : name}`, label: name, detail: role }));
}
