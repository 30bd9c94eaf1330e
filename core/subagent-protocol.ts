// The part of the protocol that follows subagents. A `subagents` event means that the list has changed.
import * as z from 'zod';

const subagent = z.object({
  id: z.string(),
  agent: z.string(),
  /** The start of its task. */
  task: z.string(),
  /** The conversation that started it, and its own thread. */
  parent: z.string(),
  conversation: z.string(),
  /** The instant that it started. */
  at: z.string(),
});
export type SubagentState = z.infer<typeof subagent>;

export const SUBAGENT_REQUESTS = {
  /** Those that have not answered, the oldest first. */
  subagents: { params: z.object({}), result: z.object({ subagents: z.array(subagent) }) },
  /** Stops it and its descendants. */
  cancelSubagent: { params: z.object({ id: z.string() }), result: z.object({}) },
} as const;
