// What passes from a message to the work that it leads to. It is kept in headers, so it holds through retries and restarts.
import { TASK, type Message, type Meta } from '../../core/message.ts';
import type { Agent } from '../../core/notes.ts';

/** A firing, a subagent's task or its answer. The agent in `by` answers it alone, whoever its text mentions. */
export function isErrand({ kind }: Message): boolean {
  return kind === 'schedule' || kind === 'subagent';
}

/** A subagent's answer, in the conversation that started it. */
export function isReturned({ kind, meta }: Message): boolean {
  return kind === 'subagent' && meta.origin !== TASK;
}

/** How many steps a turn on this message is from a person's. A reply has the depth of the turn that wrote it. */
export function depthOfTurn(message?: Message): number {
  return (message?.meta.depth ?? 0) + (message?.kind === 'agent' ? 1 : 0);
}

/** What the message's replies, and the answers of the subagents that it leads to, carry on. */
export function carriedBy({
  meta: { tools, job, firing, quiet },
}: Message): Pick<Meta, 'tools' | 'job' | 'firing' | 'quiet'> {
  return { tools, job, firing, quiet };
}

/** Throws when a turn on this message may start no further work. */
export function checkDepth({ chainDepth, path }: Agent, message?: Message): void {
  if (depthOfTurn(message) >= chainDepth)
    throw new Error(
      `This turn is ${depthOfTurn(message)} steps from a person's message, and ${chainDepth} are allowed (chainDepth in ${path}). Finish with what you can do yourself.`,
    );
}
