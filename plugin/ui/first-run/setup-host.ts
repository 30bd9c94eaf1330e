// SEAM setup: what your components need from Obsidian. The page has none of it.
export type SetupHost = object;
