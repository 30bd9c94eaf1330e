// SEAM editor: your requests. If you need none, leave this as it is and the lead removes it.
export const EDITOR_REQUESTS = {} as const;
