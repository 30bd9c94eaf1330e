// The harnesses that are on. They name programs, so they are the device's and never the vault's.
import * as z from 'zod';
import type { Device } from './device.ts';

export const HARNESSES_FILE = 'harnesses.json';

const entrySchema = z.looseObject({
  id: z.string(),
  command: z.string().min(1),
  /** Of one that was added by its command. A known one's follow this version of Vaultroom. */
  args: z.array(z.string()).optional(),
  path: z.string().optional(),
  /** `command` is npx, which fetches the adapter. */
  isFetched: z.boolean().optional(),
});
export type HarnessEntry = z.infer<typeof entrySchema>;

const settingsSchema = z.looseObject({ default: z.string().optional(), on: z.array(entrySchema).default([]) });
type HarnessSettings = z.infer<typeof settingsSchema>;

export function harnessSettings(device: Device): HarnessSettings {
  return device.readJson(HARNESSES_FILE, settingsSchema) ?? { on: [] };
}

export function changeHarnessSettings(device: Device, changes: Partial<HarnessSettings>): void {
  device.writeJson(HARNESSES_FILE, { ...harnessSettings(device), ...changes });
}
