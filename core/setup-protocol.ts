// Setting a vault up: trying a model, choosing what agents may read, and taking in other tools' instructions.
import * as z from 'zod';

const nothing = z.object({});

const exclusions = z.object({
  /** The files outside the room's own folder, and how many of them some agent may read. */
  files: z.number(),
  readable: z.number(),
  /** The top-level folders that hold files, by name. */
  folders: z.array(z.object({ path: z.string(), files: z.number(), readable: z.number() })),
  /** The folders and notes that the vault's `exclude` closes. */
  excluded: z.array(z.string()),
  /** Obsidian's "Excluded files", which are closed too. */
  obsidianFilters: z.array(z.string()),
});
export type Exclusions = z.infer<typeof exclusions>;

const adoptable = z.object({
  path: z.string(),
  kind: z.enum(['instructions', 'skill']),
  /** The note that gets the text. */
  target: z.string(),
  /** Why it cannot be taken in. */
  obstacle: z.string().optional(),
});
export type Adoptable = z.infer<typeof adoptable>;

export const SETUP_REQUESTS = {
  /** `all` in a room where nobody has written yet; `key` when this device cannot use the vault's model. */
  firstRun: { params: nothing, result: z.object({ due: z.enum(['all', 'key']).optional() }) },
  /**
   * Sends the model one small request, which holds nothing of the vault, and fails with the cause. It stores nothing:
   * `setModel` does. A key or address that is left out is the one that this device has.
   */
  testModel: {
    params: z.object({ model: z.string(), key: z.string().optional(), baseUrl: z.string().optional() }),
    result: z.object({ milliseconds: z.number() }),
  },
  /** The ids that an OpenAI-compatible server lists. It stores nothing. */
  serverModels: {
    params: z.object({ baseUrl: z.string().optional(), key: z.string().optional() }),
    result: z.object({ ids: z.array(z.string()) }),
  },
  /** Replaces a provider's stored key, for the same address, if it is still the one whose SHA-256 in hex is `replaces`. */
  renewKey: {
    params: z.object({ provider: z.string(), key: z.string(), replaces: z.string() }),
    result: z.object({ isRenewed: z.boolean() }),
  },
  exclusions: { params: nothing, result: exclusions },
  /** Replaces the vault's `exclude`. A new entry must exist. */
  setExclusions: { params: z.object({ excluded: z.array(z.string()) }), result: exclusions },
  /** The vault's CLAUDE.md, AGENTS.md and .claude/skills that have not been taken in. */
  adoptable: { params: nothing, result: z.object({ sources: z.array(adoptable) }) },
  /** Copies their text, or fails before it has copied any. */
  adopt: { params: z.object({ paths: z.array(z.string()) }), result: nothing },
} as const;
