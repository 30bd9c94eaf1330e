// SEAM replies: your requests. If you need none, leave this as it is and the lead removes it.
export const REPLY_REQUESTS = {} as const;
