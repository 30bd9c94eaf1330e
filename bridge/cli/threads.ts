import type { Thread } from '../../core/channel-protocol.ts';
import { DEFAULT_CHANNEL } from '../../core/layout.ts';
import { TEXT, type Command } from './command.ts';
import { withSession } from './reach.ts';

const USAGE = '[list | new TITLE | rename THREAD TITLE] [--channel C]';

export const threads: Command = {
  usage: USAGE,
  summary: "List, start and retitle a channel's threads",
  details: `A thread is shown as <channel>/<thread id>. Give that to --channel to go on with it:

  vaultroom say --channel general/lisbon-3f9a1c07be "And the hotel?"`,
  options: { channel: TEXT },
  takesWords: true,
  run(call) {
    const [action = 'list', ...words] = call.words;
    const [id, ...title] = words;
    const channel = call.option('channel');
    return withSession(call, {}, async (session) => {
      if (action === 'list' && id === undefined) {
        const result = await session.request('threads', { channel });
        call.print(result, result.threads.map(describe).join('\n') || 'There are no threads.');
      } else if (action === 'new') {
        const result = await session.request('createThread', { channel, title: words.join(' ') });
        call.print(result, result.thread.channel);
      } else if (action === 'rename' && id !== undefined) {
        const whole = id.includes('/') ? id : `${channel ?? DEFAULT_CHANNEL}/${id}`;
        const result = await session.request('retitleThread', { channel: whole, title: title.join(' ') });
        call.print(result, describe(result.thread));
      } else throw new Error(`Usage: vaultroom threads ${USAGE}`);
    });
  },
};

function describe({ at, channel, title }: Thread): string {
  return `${at.slice(0, 16).replace('T', ' ')}  ${channel}  ${title}`;
}
