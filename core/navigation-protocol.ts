// SEAM navigation: your requests. If you need none, leave this as it is and the lead removes it.
export const NAVIGATION_REQUESTS = {} as const;
