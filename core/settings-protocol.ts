// What the settings tab reads and changes.
import * as z from 'zod';

const nothing = z.object({});

/** Properties as a text field shows them: a list has commas, and one that is absent is empty. */
const values = z.record(z.string(), z.string());
/** A change is refused unless the note still has `from`, so that a stale page overwrites no hand edit. */
const edit = { from: z.string(), to: z.string() };

/** The field of an agent that is its note's text. The others are its properties. */
export const INSTRUCTIONS = 'instructions';
export const ROOM_FIELDS = ['model', 'routerModel', 'dailyBudget', 'dailyTokens', 'memoryRoot'] as const;
export type RoomField = (typeof ROOM_FIELDS)[number];

const agentSettings = z.object({
  path: z.string(),
  id: z.string(),
  name: z.string(),
  fault: z.string().optional(),
  /** Absent when the note's YAML cannot be read. */
  values: values.optional(),
  memoryFolder: z.string().optional(),
});
export type AgentSettings = z.infer<typeof agentSettings>;

export const SETTINGS_REQUESTS = {
  settings: {
    params: nothing,
    result: z.object({
      /** The settings note, and its properties unless its YAML cannot be read. */
      path: z.string(),
      values: values.optional(),
      agents: z.array(agentSettings),
      /** Of this device: the address of provider `local`, a memory root of its own, and the embedding model. */
      device: z.object({
        baseUrl: z.string().optional(),
        memoryRoot: z.string().optional(),
        meaning: z.object({ model: z.string(), baseUrl: z.string().optional() }).optional(),
      }),
    }),
  },
  /** An empty `to` removes the property. A new `memoryRoot` takes the memories along. */
  editSettings: { params: z.object({ field: z.enum(ROOM_FIELDS), ...edit }), result: nothing },
  addAgent: {
    params: z.object({ name: z.string(), role: z.string().optional() }),
    result: z.object({ id: z.string(), path: z.string() }),
  },
  /** `notice` says what became of the memory when `memoryDir` changed. */
  editAgent: {
    params: z.object({ path: z.string(), field: z.string(), ...edit }),
    result: z.object({ notice: z.string().optional() }),
  },
  /** Moves the note to the vault's trash. The memory stays, closed to the other agents. */
  removeAgent: { params: z.object({ path: z.string() }), result: z.object({ notice: z.string() }) },
  /** Stores a provider's key or address on this device, and chooses no model. An empty one is forgotten. */
  setProvider: {
    params: z.object({ provider: z.string(), key: z.string().optional(), baseUrl: z.string().optional() }),
    result: nothing,
  },
} as const;
