// The part of the protocol about which device answers phones, and which phones it answers.
import * as z from 'zod';

const phone = z.object({
  name: z.string(),
  state: z.enum(['asking', 'approved', 'declined']),
  /** Its messages of the last day that name this device and have no answer. */
  waiting: z.number(),
});
export type Phone = z.infer<typeof phone>;

const devices = z.object({
  /** This device. */
  name: z.string(),
  home: z.string().optional(),
  phones: z.array(phone),
});
export type Devices = z.infer<typeof devices>;

export const PHONE_REQUESTS = {
  /** A `room` or `history` event means that this may have changed. */
  devices: { params: z.object({}), result: devices },
  /** Lets a phone's messages be answered here, or stops that. */
  approvePhone: { params: z.object({ name: z.string(), approve: z.boolean() }), result: devices },
  /** Makes this device the one that phones write to from now on. */
  moveHome: { params: z.object({}), result: devices },
} as const;
