import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { messageId, type Message } from '../../core/message.ts';
import { linkTo } from '../../core/wikilink.ts';
import { conversationsOf } from '../../core/room/conversations.ts';
import type { Transcripts } from '../transcript/transcripts.ts';
import type { Vault } from '../vault/vault.ts';
import { showMessage } from './material.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

export function readChat(vault: Vault, transcripts: Transcripts): Tool {
  return defineTool({
    name: 'read_chat',
    title: 'Read the chat',
    description:
      "Reads this conversation's messages, oldest first: the latest, or those around or before a message id.",
    readOnly: true,
    input: z.object({
      around: messageId.optional(),
      before: messageId.optional(),
      limit: z.int().min(1).max(LIMITS.HITS, `is past the limit HITS (${LIMITS.HITS})`).default(20),
      offset,
    }),
    activity: () => 'Reading the chat',
    run({ around, before, limit, offset }, { gate, conversation }) {
      if (around && before) throw new Error('Give around or before, not both.');
      const keep = (_: Message, path: string) => gate.isChat(path);
      const anchor = around ?? before;
      // A search hit may be in any of the channel's conversations.
      const holder =
        anchor &&
        [conversation, ...conversationsOf(vault, gate.channel)].find(({ chat }) => transcripts.find(chat, anchor));
      const folder = (holder || conversation).chat;
      const centre = anchor === undefined ? undefined : transcripts.find(folder, anchor);
      if (anchor !== undefined && !(centre && keep(centre, centre.path))) {
        throw new Error(`There is no message ${anchor} in this channel.`);
      }

      let messages = transcripts.latest(folder, { before: anchor, limit, keep });
      if (around && centre) {
        const room = limit - 1;
        const later = transcripts.earliest(folder, { after: around, limit, keep });
        const earlierCount = Math.min(messages.length, Math.max(Math.ceil(room / 2), room - later.length));
        messages = [...messages.slice(messages.length - earlierCount), centre, ...later.slice(0, room - earlierCount)];
      }
      const shown = messages.map((message) =>
        showMessage(message, gate.config.agents, { link: linkTo(message.path, `^${message.id}`) }),
      );
      return { text: page(shown.join('\n') || 'There are no such messages.', offset) };
    },
  });
}
