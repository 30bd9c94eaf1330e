// What an editor tells the bridge about a person's typing in one note. The text may not be saved yet.
import * as z from 'zod';

/** An editor cuts a report down to these. */
export const REPORTED = { CHARACTERS: 4000, CHANGES: 20, COMMENTS: 50 };
/** While typing goes on, an editor says so at least this often. */
export const TYPING_BEAT_MS = 10_000;

const text = z.string().max(REPORTED.CHARACTERS);

const typedComment = z.object({
  text,
  /** Its earlier wording, when the person changed a comment that was there. */
  was: text.optional(),
  passage: text,
  /** For a reply: what its thread held, and the name of the agent who last wrote there. */
  earlier: text.optional(),
  to: text.optional(),
  /** When it was finished, in milliseconds. A report that is sent twice has the same. */
  at: z.number(),
});
export type TypedComment = z.infer<typeof typedComment>;

/** Whole lines, as they were and as they are. */
const change = z.object({ before: text, after: text });
export type Change = z.infer<typeof change>;

export const typingReport = z.object({
  path: z.string(),
  /** Finished comments that hold an `@` or reply to an agent. Each is reported once. */
  comments: z.array(typedComment).max(REPORTED.COMMENTS).optional(),
  /** Present once the person has stopped: all that they changed since they began. */
  changes: z.array(change).max(REPORTED.CHANGES).optional(),
});
export type TypingReport = z.infer<typeof typingReport>;
