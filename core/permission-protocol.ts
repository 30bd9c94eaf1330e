// The part of the protocol about tool calls that wait for the person's yes.
import * as z from 'zod';

/** Its texts have their control and invisible characters spelt out, and only `detail` has more than one line. */
const permissionRequest = z.object({
  id: z.string(),
  agent: z.string(),
  /** The conversation's id. */
  channel: z.string(),
  /** The message being answered. A call from outside a turn has none. */
  re: z.string().optional(),
  title: z.string(),
  /** All that a yes agrees to. */
  detail: z.string(),
  /** What the answer `always` would allow from now on. Without it, that answer is not offered. */
  always: z.string().optional(),
  /** When it counts as declined, in milliseconds since 1970. */
  expires: z.number(),
});
export type PermissionRequest = z.infer<typeof permissionRequest>;

/** What one agent may do on this device without asking. */
export const standingPermission = z.object({ agent: z.string(), key: z.string(), label: z.string() });
export type StandingPermission = z.infer<typeof standingPermission>;

const answer = z.enum(['allow', 'always', 'deny']);
export type PermissionAnswer = z.infer<typeof answer>;

const nothing = z.object({});

export const PERMISSION_REQUESTS = {
  /** Oldest first. A `permissions` event means that this has changed. `problem` says why `allowed` cannot be read. */
  permissions: {
    params: nothing,
    result: z.object({
      requests: z.array(permissionRequest),
      allowed: z.array(standingPermission),
      problem: z.string().optional(),
    }),
  },
  /** The first answer counts, and a later one is an error. */
  answerPermission: { params: z.object({ id: z.string(), answer }), result: nothing },
  /** With no `key`, all that the agent was always allowed. */
  revokePermission: {
    params: z.object({ agent: z.string(), key: z.string().optional() }),
    result: z.object({ revoked: z.array(standingPermission) }),
  },
  /** Tells a command's own bridge, which nothing else can reach, that a person is at the terminal. */
  attendPermissions: { params: nothing, result: nothing },
} as const;
