// The part of the protocol that serves the composer and the commands on a selection.
import * as z from 'zod';

const completion = z.object({
  /** What takes the place of the typed text, its `[[` or `#` included. */
  insert: z.string(),
  label: z.string(),
  detail: z.string().optional(),
});
export type Completion = z.infer<typeof completion>;

const question = z.object({ kind: z.enum(['note', 'tag']), query: z.string().max(1000) });
export type CompletionQuestion = z.infer<typeof question>;

const channel = z.string().optional();

export const COMPOSER_REQUESTS = {
  /** For a host with no index of the vault. A note's query may go on with `#` and a heading. */
  complete: { params: question, result: z.object({ options: z.array(completion) }) },
  /** The skills that a person may call, for what is typed after the slash. */
  completeSkill: { params: question.pick({ query: true }), result: z.object({ options: z.array(completion) }) },
  /** Whether every agent of the channel may read this file, so that a part of it may go into the conversation. */
  mayAttach: { params: z.object({ channel, path: z.string() }), result: z.object({ allowed: z.boolean() }) },
  /** Suggests other words for `text` between two offsets. `text` is the whole note as its editor has it. */
  rewrite: {
    params: z.object({
      /** Of the caller's choosing, for `stopRewrite`. */
      id: z.string(),
      channel,
      path: z.string(),
      text: z.string(),
      from: z.int().min(0),
      to: z.int().min(0),
      instruction: z.string(),
    }),
    result: z.object({ outcome: z.enum(['suggested', 'unchanged', 'stopped']) }),
  },
  stopRewrite: { params: z.object({ id: z.string() }), result: z.object({}) },
} as const;
