// SEAM replies: what your components need from Obsidian. The page has none of it.
export type ReadingHost = object;
