// SEAM composer: your requests. If you need none, leave this as it is and the lead removes it.
export const COMPOSER_REQUESTS = {} as const;
