import type { JOB_REQUESTS } from '../../core/job-protocol.ts';
import { fold } from '../../core/paths.ts';
import { findConversation } from '../../core/room/conversations.ts';
import type { Config } from '../access/config.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';
import type { Handlers } from './handlers.ts';

interface JobParts {
  config(): Config;
  scheduler: Scheduler;
}

export function jobHandlers(parts: JobParts): Pick<Handlers, keyof typeof JOB_REQUESTS> {
  const idOf = (given?: string) => (given === undefined ? undefined : findConversation(parts.config(), given).id);
  return {
    async jobs({ channel, conversation, states, query = '', limit }) {
      const words = fold(query).match(/\S+/g) ?? [];
      const jobs = (await parts.scheduler.list({ channel: idOf(channel), conversation: idOf(conversation) }))
        .filter(({ state }) => states?.includes(state) ?? true)
        .filter(({ id, agent, message }) => words.every((word) => fold(`${id} ${agent} ${message}`).includes(word)));
      return { jobs: jobs.slice(0, limit), total: jobs.length };
    },

    async changeJob({ id, action }) {
      await parts.scheduler.change(id, action);
      return {};
    },
  };
}
