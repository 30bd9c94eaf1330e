// A person looking through an agent's memory.
import * as z from 'zod';

const memoryListing = z.object({
  /** Its path in the agent's memory folder. */
  name: z.string(),
  title: z.string(),
  /** Its description; or, where only the text holds what was searched for, that part of it. */
  excerpt: z.string(),
  tags: z.array(z.string()),
  written: z.number().optional(),
  vouched: z.enum(['written', 'verified']).optional(),
  /** Why the agent no longer recalls it. */
  lapsed: z.enum(['deprecated', 'superseded', 'stale']).optional(),
  /** Whether it supersedes others, which hold again once it is deleted. */
  supersedes: z.boolean(),
  fault: z.string().optional(),
});
export type MemoryListing = z.infer<typeof memoryListing>;

const memoryChange = z.enum(['verify', 'deprecate', 'restore', 'delete']);
export type MemoryChange = z.infer<typeof memoryChange>;

export const MEMORY_REQUESTS = {
  /** The memories that hold every word of `query`: those with the words in their title first, then the newest. */
  memories: {
    params: z.object({
      agent: z.string(),
      query: z.string().optional(),
      limit: z.int().min(1),
      /** Answer from the notes as they were last read, which spares a look at every file for each letter typed. */
      asLastRead: z.boolean().optional(),
    }),
    result: z.object({
      memories: z.array(memoryListing),
      found: z.number(),
      total: z.number(),
      /** Absent when the memory is kept outside the vault. */
      folder: z.string().optional(),
    }),
  },
  /** `trashed` is where a deleted memory now is. `warning` says what became of the index or the log, if not all went well. */
  changeMemory: {
    params: z.object({ agent: z.string(), name: z.string(), change: memoryChange }),
    result: z.object({ trashed: z.string().optional(), warning: z.string().optional() }),
  },
} as const;
