// The part of the protocol that starts the bridge at login.
import * as z from 'zod';

const statusSchema = z.object({
  installed: z.boolean(),
  unavailable: z.string().optional(),
  state: z.enum(['running', 'waiting', 'starting', 'stopped']).optional(),
  /** What keeps it from working, and the fix. */
  problem: z.string().optional(),
  /** The names of the keys and settings that were copied from the environment to the device folder. */
  variables: z.array(z.string()).optional(),
  /** The unit, property list or task. */
  file: z.string().optional(),
  version: z.string().optional(),
});
export type ServiceStatus = z.infer<typeof statusSchema>;

export const SERVICE_REQUESTS = {
  /** With `install`, first turns it on or off. `unavailable` says why this machine cannot have it. */
  service: { params: z.object({ install: z.boolean().optional() }), result: statusSchema },
} as const;

const STATES = {
  running: 'The service is running the bridge.',
  waiting: 'The service takes over when the running bridge ends, as when Obsidian closes.',
  starting: 'The service is starting the bridge.',
  stopped: 'The service is not running.',
};

export function describeService({ installed, unavailable, state = 'stopped', problem }: ServiceStatus): string {
  if (installed) return problem ?? STATES[state];
  return unavailable ?? 'Jobs run only while Obsidian or "vaultroom serve" is open.';
}
