import * as z from 'zod';
import type { Device } from '../device/device.ts';
import { planSchema } from './plan.ts';

const FILE = 'git.json';

const trouble = z.object({
  cause: z.string(),
  since: z.number(),
  /** Whether the channel has been told. */
  isSaid: z.boolean(),
});

const stateSchema = z.object({
  /** The commits that are still to be made, oldest first. */
  waiting: z.array(planSchema),
  commit: trouble.optional(),
  sync: trouble.optional(),
  /** The conflict of which the channel was last told, while sync is stopped. */
  conflict: z.string().optional(),
  syncedAt: z.number().optional(),
});
export type GitState = z.infer<typeof stateSchema>;

export function readState(device: Device): GitState {
  return device.readDerived(FILE, stateSchema) ?? { waiting: [] };
}

/** Only the holder of the bridge's lock writes it. */
export function writeState(device: Device, state: GitState): void {
  device.write(FILE, JSON.stringify(state));
}
