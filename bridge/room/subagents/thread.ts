import type { Thread } from '../../../core/channel-protocol.ts';
import { parseNote } from '../../../core/frontmatter.ts';
import { baseName } from '../../../core/paths.ts';
import type { Channel } from '../../../core/notes.ts';
import * as property from '../../../core/properties.ts';
import { conversationIn, isSubagents, type Conversation } from '../../../core/room/conversations.ts';
import { oneLine } from '../../../core/text.ts';
import { threadNote } from '../../access/thread-notes.ts';
import type { Transcripts } from '../../transcript/transcripts.ts';
import type { Vault } from '../../vault/vault.ts';

const TITLE_LENGTH = 120;
const lineage = property.properties({ parent: property.text.optional().catch(undefined) });

/** A subagent's thread goes by its task, which is its first message. Undefined for a channel. */
export function subagentThread(
  { vault, transcripts }: { vault: Vault; transcripts: Transcripts },
  conversation: Conversation,
): Thread | undefined {
  const { id, channel, thread, chat } = conversation;
  if (thread === undefined) return undefined;
  const [task] = transcripts.earliest(chat, { limit: 1 });
  return {
    id: thread,
    channel: id,
    title: oneLine(task?.text ?? '', TITLE_LENGTH) || 'Subagent',
    at: task?.meta.at ?? '',
    startedIn: startedIn(vault, channel, thread),
  };
}

/** The conversation itself or, for a subagent's thread, the nearest above it that the person follows. It is in the same channel. */
export function followedAbove(vault: Vault, conversation: Conversation, seen = new Set<string>()): Conversation {
  const { id, channel, thread } = conversation;
  if (thread === undefined || !isSubagents(conversation)) return conversation;
  const parent = startedIn(vault, channel, thread);
  const above = conversationIn(channel, baseName(parent));
  const isThread = above.id === parent && !seen.has(parent) && vault.stat(above.chat) !== undefined;
  return isThread ? followedAbove(vault, above, seen.add(id)) : conversationIn(channel);
}

function startedIn(vault: Vault, channel: Channel, thread: string): string {
  const { properties } = parseNote(vault.readIfPossible(threadNote(vault, channel, thread)));
  return lineage.safeParse(properties).data?.parent ?? channel.id;
}
