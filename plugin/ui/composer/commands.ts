// The composer's /commands. They act on the view, and are never sent.
import { sessionOf } from '../connection.ts';
import type { Host } from '../host.ts';
import { offersOf } from '../offers.ts';
import type { DialogName } from '../room-dialogs.tsx';

const RECENT_MESSAGES = 50;

export interface Scene {
  host: Host;
  conversation: string;
  showHelp(): void;
}

export interface SlashCommand {
  name: string;
  description: string;
  /** Whether words may follow the name. Otherwise a line that has some is a message. */
  takesText?: boolean;
  run(scene: Scene, text: string): unknown;
}

const opens = (name: string, dialog: DialogName, description: string): SlashCommand => ({
  name,
  description,
  run: ({ host }) => host.wish.set({ dialog }),
});

export const COMMANDS: readonly SlashCommand[] = [
  {
    name: 'new',
    description: 'Start a new conversation. A title may follow',
    takesText: true,
    async run({ host, conversation }, title) {
      if (title === '') return host.wish.set({ dialog: 'new-thread' });
      const [channel] = conversation.split('/');
      const { thread } = await sessionOf(host.connection).request('createThread', { channel, title });
      host.wish.set({ conversation: thread.channel });
    },
  },
  {
    name: 'stop',
    description: 'Stop the agents at work here',
    run: ({ host, conversation }) => sessionOf(host.connection).request('stop', { channel: conversation }),
  },
  {
    name: 'retry',
    description: 'Answer the last message again',
    async run({ host, conversation }) {
      const messages = await recentMessages(host, conversation);
      const offered = offersOf(messages, true).get(messages.at(-1)?.id ?? '');
      const id = offered?.re ?? messages.findLast(({ kind }) => kind === 'person')?.id;
      if (id === undefined) throw new Error('There is no message to answer again.');
      await sessionOf(host.connection).request('retry', { channel: conversation, id });
    },
  },
  {
    name: 'search',
    description: 'Search messages. Words may follow',
    takesText: true,
    run: ({ host }, query) => host.wish.set({ dialog: 'search', query }),
  },
  opens('review', 'review', 'Review suggestions'),
  opens('memory', 'memory', 'See what agents remember'),
  opens('jobs', 'jobs', 'See scheduled jobs and subagents'),
  opens('model', 'model', 'Choose the model'),
  opens('members', 'members', 'See or change who is here'),
  opens('cost', 'spending', 'See what was spent'),
  { name: 'help', description: 'Show what you can type here', run: (scene) => scene.showHelp() },
];

/** The command that the whole of `text` calls. An unknown word, or a path, calls none. */
export function commandIn(text: string, commands: readonly SlashCommand[]) {
  const [, name, words = ''] = /^\/([\w-]+)(?: +(.*))?$/.exec(text.trimEnd()) ?? [];
  const command = commands.find((one) => one.name === name?.toLowerCase());
  return command && (command.takesText || words === '') ? { command, words } : undefined;
}

export async function recentMessages({ connection }: Host, channel: string) {
  return (await sessionOf(connection).request('history', { channel, limit: RECENT_MESSAGES })).messages;
}
