import { components, create, search, type TokenScore } from '@orama/orama';

/** The share of a score that meaning decides, when it has found something close. */
const MEANING_WEIGHT = 0.5;
/** Orama scales each side's best to 1. So meaning's weight falls when its best stands out by less than this. */
const CLEAR_LEAD = 0.2;
/** The best keyword match falls no lower than this place: a model may not know a code, a name or the language. */
const KEPT_PLACE = 3;

export interface Sides<Key> {
  /** Scores above 0. */
  keyword: Map<Key, number>;
  meaning: Map<Key, number>;
  /** How far the closest passage is above the closeness at which `meaning` starts to count. */
  lead: number;
  /** Whether a passage has been embedded. One that has not is taken to be as close as its words say. */
  hasVector(key: Key): boolean;
}

/** The search under way. Orama's own vector index keeps 32-bit floats in memory, and reads them all for each query. */
let found: { keyword: TokenScore[]; meaning: TokenScore[] } = { keyword: [], meaning: [] };

const index: ReturnType<typeof components.index.createIndex> = {
  ...components.index.createIndex(),
  search: () => found.keyword,
};
const documentsStore: ReturnType<typeof components.documentsStore.createDocumentsStore> = {
  ...components.documentsStore.createDocumentsStore(),
  get: () => ({}),
};
const orama = create({
  schema: { text: 'string', meaning: 'vector[1]' },
  sort: { enabled: false },
  components: { index, documentsStore },
});
Object.assign(orama.data.index.vectorIndexes.meaning?.node ?? {}, { find: () => found.meaning });

/** Orama's hybrid search over what our two indexes have found. Best first. */
export function hybrid<Key>(sides: Sides<Key>): [Key, number][] {
  const { keyword, lead } = sides;
  const meaning = new Map(sides.meaning);
  const ratio = best(meaning) / best(keyword);
  for (const [key, score] of keyword) {
    if (ratio > 0 && !sides.hasVector(key)) meaning.set(key, Math.max(meaning.get(key) ?? 0, score * ratio));
  }
  const keys = [...new Set([...keyword.keys(), ...meaning.keys()])];
  const scored = (side: Map<Key, number>) =>
    keys.flatMap((key, at): TokenScore[] => (side.has(key) ? [[at + 1, side.get(key) ?? 0]] : []));
  found = { keyword: scored(keyword), meaning: scored(meaning) };
  orama.internalDocumentIDStore.internalIdToId = keys.map((_, at) => String(at));
  const weight = MEANING_WEIGHT * Math.min(1, Math.max(lead / CLEAR_LEAD, 0.01));
  const results = search(orama, {
    mode: 'hybrid',
    term: '*',
    vector: { property: 'meaning', value: [1] },
    hybridWeights: { text: 1 - weight, vector: weight },
    includeVectors: true,
    limit: keys.length,
  });
  if (results instanceof Promise) throw new Error('Orama has a search hook, which is not awaited.');
  const ranked = results.hits.flatMap(({ id, score }): [Key, number][] => {
    const key = keys[Number(id)];
    return key === undefined ? [] : [[key, score]];
  });
  const most = best(keyword);
  const leader = ranked.find(([key]) => keyword.get(key) === most);
  const [, kept = 0] = ranked[KEPT_PLACE - 1] ?? [];
  if (leader && leader[1] < kept) leader[1] = kept * 1.001;
  return ranked.sort((a, b) => b[1] - a[1]);
}

function best(scores: Map<unknown, number>): number {
  let most = 0;
  for (const score of scores.values()) most = Math.max(most, score);
  return most;
}
