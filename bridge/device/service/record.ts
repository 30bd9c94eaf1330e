// What the service keeps in the device folder.
import * as z from 'zod';
import { SERVICE_FILE } from '../../../core/service-file.ts';
import type { Device } from '../device.ts';

/** The service's own copy of the bridge, which outlives the plugin's, a checkout's or npx's. */
export const PROGRAM_FILE = 'service.mjs';
/** Why the bridge last failed. It goes once one has started. */
export const FAILURE_FILE = 'service-failure.txt';
/** The process id of the last bridge that the service started. */
export const CHILD_FILE = 'service.pid';
/** Held by the process that the service manager starts. */
export const SERVICE_LOCK = 'locks/service';

export const recordSchema = z.object({
  vault: z.string(),
  node: z.string(),
  /** The unit, property list or task. */
  file: z.string(),
  /** Of the program. */
  version: z.string(),
  sha256: z.string(),
  /** The bridge's PATH. */
  path: z.string(),
  /** The rest of its environment, which may hold keys. */
  variables: z.record(z.string(), z.string()),
});
export type ServiceRecord = z.infer<typeof recordSchema>;

/** Undefined when the service is not installed. Throws when the file is damaged. */
export function readRecord(device: Device): ServiceRecord | undefined {
  return device.readJson(SERVICE_FILE, recordSchema);
}
