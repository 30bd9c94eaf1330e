// SEAM phones: your requests. If you need none, leave this as it is and the lead removes it.
export const PHONE_REQUESTS = {} as const;
