import type { SUBAGENT_REQUESTS } from '../../core/subagent-protocol.ts';
import { lookUpConversation } from '../../core/room/conversations.ts';
import { hasPerson } from '../../core/room/members.ts';
import type { Handlers, Parts } from './handlers.ts';

export function subagentHandlers(
  parts: Pick<Parts, 'room' | 'config'>,
): Pick<Handlers, keyof typeof SUBAGENT_REQUESTS> {
  const visible = () =>
    parts
      .room()
      .subagents.list()
      .filter(({ parent }) => {
        const conversation = lookUpConversation(parts.config(), parent);
        return conversation && hasPerson(parts.config(), conversation.channel);
      });
  return {
    subagents: () => ({
      subagents: visible().map(({ id, agent, task, parent, conversation, at }) => ({
        id,
        agent,
        task,
        parent,
        conversation,
        at,
      })),
    }),

    cancelSubagent({ id }) {
      const subagent = visible().find((one) => one.id === id);
      if (!subagent) throw new Error(`No subagent ${id} is at work. It may have answered.`);
      parts.room().subagents.cancel(subagent, 'person');
      return {};
    },
  };
}
