import type { Thread } from '../../core/channel-protocol.ts';
import { parseNote } from '../../core/frontmatter.ts';
import * as property from '../../core/properties.ts';
import type { Conversation } from '../../core/room/conversations.ts';
import { oneLine } from '../../core/text.ts';
import { threadNote } from '../access/thread-notes.ts';
import type { Transcripts } from '../transcript/transcripts.ts';
import type { Vault } from '../vault/vault.ts';

const TITLE_LENGTH = 120;
const lineage = property.properties({ parent: property.text.optional().catch(undefined) });

/** A subagent's thread goes by its task, which is its first message. Undefined for a channel. */
export function subagentThread(
  { vault, transcripts }: { vault: Vault; transcripts: Transcripts },
  { id, channel, thread, chat }: Conversation,
): Thread | undefined {
  if (thread === undefined) return undefined;
  const { properties } = parseNote(vault.readIfPossible(threadNote(vault, channel, thread)));
  const { parent = channel.id } = lineage.safeParse(properties).data ?? {};
  const [task] = transcripts.earliest(chat, { limit: 1 });
  return {
    id: thread,
    channel: id,
    title: oneLine(task?.text ?? '', TITLE_LENGTH) || 'Subagent',
    at: task?.meta.at ?? '',
    startedIn: parent,
  };
}
