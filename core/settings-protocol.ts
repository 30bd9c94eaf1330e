// SEAM settings: your requests. If you need none, leave this as it is and the lead removes it.
export const SETTINGS_REQUESTS = {} as const;
