// Turning harnesses on and off, which holds for one device.
import * as z from 'zod';

const harnessListing = z.object({
  id: z.string(),
  name: z.string(),
  /** `found`: installed, and off. `missing`: off, and it cannot be turned on. */
  state: z.enum(['on', 'found', 'missing']),
  isDefault: z.boolean(),
  /** Whether its own tools are switched off. Not so for one that was added by its command. */
  isLockedDown: z.boolean(),
  /** What starts it, as a line for people. */
  command: z.string().optional(),
  /** About how much its first start downloads, unpacked. */
  downloadMegabytes: z.number().optional(),
  /** Why it cannot start, and what to do. */
  obstacle: z.string().optional(),
});
export type HarnessListing = z.infer<typeof harnessListing>;

const id = z.string();
/** The PATH to look on, where it is not the bridge's. */
const path = z.string().optional();
const listing = z.object({ harnesses: z.array(harnessListing) });

export const HARNESS_REQUESTS = {
  /** Looks for the programs, and runs none. */
  harnesses: { params: z.object({ path }), result: listing },
  /** With a `command`, adds another ACP agent under that id. Nothing starts until a turn or a test needs it. */
  turnOnHarness: {
    params: z.object({ id, path, command: z.array(z.string()).optional() }),
    result: harnessListing,
  },
  /** Ends its processes. One that was added by its command is forgotten. */
  turnOffHarness: { params: z.object({ id }), result: z.object({}) },
  /** `pi`, or one that is on. `others` names the agents that it does not apply to. */
  setDefaultHarness: { params: z.object({ id }), result: z.object({ others: z.array(z.string()) }) },
  /** Runs one small turn, which holds nothing of the vault, and fails with the cause. */
  testHarness: { params: z.object({ id }), result: z.object({ milliseconds: z.number() }) },
} as const;

export function describeDownload({ downloadMegabytes: size }: HarnessListing): string {
  return size ? `Its first start downloads that package from npm, about ${size} MB once unpacked.` : '';
}
