// SEAM composer: what your components need from Obsidian. The page has none of it.
export type WritingHost = object;
