import type { Completion } from '../../../core/composer-protocol.ts';
import { ME } from '../../../core/message.ts';
import { fold } from '../../../core/paths.ts';
import { sessionOf } from '../connection.ts';
import type { Host } from '../host.ts';
import type { SlashCommand } from './commands.ts';
import type { Trigger } from './trigger.ts';

/** What may complete a trigger. */
export async function optionsFor(
  { kind, query }: Trigger,
  host: Host,
  conversation: string,
  commands: readonly SlashCommand[],
): Promise<Completion[]> {
  if (kind === 'mention') return members(host, conversation, fold(query));
  if (kind === 'command')
    return commands
      .filter(({ name }) => name.startsWith(fold(query)))
      .map(({ name, description }) => ({ insert: `/${name}`, label: `/${name}`, detail: description }));
  if (host.writing) return host.writing.complete({ kind, query });
  return (await sessionOf(host.connection).request('complete', { kind, query })).options;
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
