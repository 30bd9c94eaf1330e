// SEAM setup: your requests. If you need none, leave this as it is and the lead removes it.
export const SETUP_REQUESTS = {} as const;
