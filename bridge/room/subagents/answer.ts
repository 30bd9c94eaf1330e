import { LIMITS } from '../../../core/limits.ts';
import { authorName, type Message } from '../../../core/message.ts';
import type { Agent } from '../../../core/notes.ts';
import { head } from '../../../core/text.ts';

/** A character takes up to three bytes. */
const LONGEST = Math.floor(LIMITS.MESSAGE_BYTES / 3);

/**
 * What a subagent returns, from the messages of its thread: the last thing that was said after the task or the last of
 * its own subagents' answers, with whatever went wrong. `outcome` is absent when it answered in full.
 */
export function answerOf(messages: Message[], agent: string, agents: Agent[]): { text: string; outcome?: 'failed' } {
  const isOwn = ({ kind, meta }: Message) => kind === 'agent' && meta.by === agent;
  const lastAsked = messages.findLastIndex(({ kind }) => kind === 'subagent');
  const lastOwn = messages.findLastIndex(isOwn);
  // Its own subagents' answers are kept when it said nothing about them.
  const said = messages.slice(lastOwn < 0 ? 1 : lastOwn).filter(({ kind }) => kind === 'agent' || kind === 'subagent');
  const faults = messages
    .slice(Math.max(lastAsked, lastOwn) + 1)
    .filter(({ kind, meta }) => kind === 'notice' && meta.retry);
  const fault = faults.at(-1)?.text ?? (said.some(({ meta }) => meta.cut) ? 'Its answer was cut off.' : undefined);
  const text = said.map((one) => (isOwn(one) ? one.text : `${authorName(one, agents)}: ${one.text}`)).join('\n\n');
  const shown = Buffer.byteLength(text) > LIMITS.MESSAGE_BYTES ? `${head(text, LONGEST)}\n[Cut.]` : text;
  if (fault === undefined) return { text: shown || 'The subagent had nothing to report.' };
  return {
    text: `The subagent did not finish. ${fault}${shown && `\n\nIt had written:\n\n${shown}`}`,
    outcome: 'failed',
  };
}
