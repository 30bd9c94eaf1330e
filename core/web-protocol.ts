// The part of the protocol about which agents may fetch web pages on this device.
import * as z from 'zod';

/** `allowed` holds `host:port` pairs that are fetched without asking, even at a private address. */
export const webGrant = z.object({ agent: z.string(), on: z.boolean(), allowed: z.array(z.string()).default([]) });
export type WebGrant = z.infer<typeof webGrant>;

export const WEB_REQUESTS = {
  /** One entry for each agent, and for each that is gone and still has a grant. */
  web: { params: z.object({}), result: z.object({ agents: z.array(webGrant) }) },
  /** `allow` and `disallow` are a `host:port` or a URL. */
  setWeb: {
    params: z.object({
      agent: z.string(),
      on: z.boolean().optional(),
      allow: z.string().optional(),
      disallow: z.string().optional(),
    }),
    result: webGrant,
  },
} as const;
