// An agent's answer to a comment also goes into that comment's thread, whether or not its model thinks of that.
import { signingTime } from '../../../core/comments.ts';
import { head, oneLine } from '../../../core/text.ts';
import { REPORTED } from '../../../core/typing.ts';
import { findConversation } from '../../../core/room/conversations.ts';
import type { Gate, Grant } from '../../access/gate.ts';
import type { Changes } from '../../objects/changes.ts';
import { addReply } from '../../objects/doc/add-comment.ts';
import { threadsIn } from '../../objects/doc/comment-threads.ts';
import { planFor } from '../../objects/doc/plan.ts';
import type { Suggestions } from '../../objects/suggestions.ts';
import type { Draft } from '../../transcript/transcripts.ts';
import type { Turn } from '../turn.ts';
import { commentKey } from './drafts.ts';

/** The channel has all of a longer answer. */
const ANSWER_LENGTH = 2000;

interface Parts {
  objects: { changes: Changes; suggestions: Suggestions };
  gateFor(grant: Grant): Gate;
  log(what: string, error: unknown): void;
}

const repliesIn = (lines: string[]) => lines.join('').match(/\(agent, [\d :-]{16}\) re(?:plies|solves)/g)?.length ?? 0;

/** It is the agent's change like any other: it passes the gate, may become a suggestion, and is undone with the reply. */
export async function answerInThread(parts: Parts, turn: Turn, draft: Draft | undefined): Promise<Draft | undefined> {
  const { message, agent, channel } = turn;
  const { note: path, comment: key } = message.meta;
  if (message.kind !== 'event' || typeof path !== 'string') return draft;
  if (draft?.kind !== 'agent' || draft.meta.origin || draft.meta.cut || draft.text.trim() === '') return draft;
  try {
    const gate = parts.gateFor({ agent, channel });
    const remark = { author: gate.agent.name, at: signingTime(), text: oneLine(draft.text, ANSWER_LENGTH) };
    const isAsked = ({ text }: { text: string }) => commentKey({ path, text: head(text, REPORTED.CHARACTERS) }) === key;
    const isSuggested = draft.meta.suggestions?.some((id) => {
      const one = parts.objects.suggestions.find(id);
      return one?.path === path && one.hunks.some(({ before, after }) => repliesIn(after) > repliesIn(before));
    });
    if (isSuggested) return draft;
    const plan = (note: string) => {
      const thread = threadsIn(note).findLast(({ comments }) => comments.some(isAsked));
      const later = thread?.comments.slice(thread.comments.findLastIndex(isAsked) + 1) ?? [];
      const hasAnswered = later.some(
        ({ signed }) => !signed?.isPerson && signed?.author === oneLine(remark.author, 80),
      );
      if (!thread || thread.isResolved || hasAnswered) return { text: note };
      turn.beforeChange();
      return planFor(note, addReply(note, thread.id, remark, false));
    };
    const actor = { gate, conversation: findConversation(gate.config, channel), turn: { message, changed() {} } };
    const { change, suggestion, path: changed } = await parts.objects.changes.edit(actor, path, plan);
    const { files = [], changes = [], suggestions = [] } = draft.meta;
    const landed = change && { files: [...new Set([...files, changed])], changes: [...changes, change] };
    return {
      ...draft,
      meta: { ...draft.meta, ...landed, ...(suggestion && { suggestions: [...suggestions, suggestion] }) },
    };
  } catch (error) {
    // The note may be gone or closed by now. The answer still stands in the channel.
    parts.log('answering in a comment’s thread', error);
    return draft;
  }
}
