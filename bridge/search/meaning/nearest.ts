import type { Candidates, PassageKey, Scored } from '../rerank.ts';
import { hybrid } from './hybrid.ts';
import { NO_ROW, type Ledger } from './ledger.ts';
import type { VectorCache } from './vector-cache.ts';

/** How many of the closest passages get a score. It falls to 0 at the last of them. */
const SCORED = 200;
/** Sketches are rough, so this many passages are read in full for each that is scored. */
const READ_FOR_EACH = 3;
/** Where the closest passage is no closer than this, the vault has nothing on the subject. */
const RELATED = 0.2;

type Files = Ledger['files'];

/** The keyword matches and the passages closest to `query`, in one ranking. */
export function rerank(files: Files, cache: VectorCache, query: Float32Array, candidates: Candidates): Scored[] {
  const passages = new Map<string, PassageKey>();
  const nameOf = ({ path, number }: PassageKey) => {
    const name = `${number} ${path}`;
    passages.set(name, { path, number });
    return name;
  };
  const byName = (list: Scored[]) => new Map(list.map((scored) => [nameOf(scored), scored.score]));
  const rowOf = (passage?: PassageKey) => (passage && files.get(passage.path)?.rows[passage.number]) ?? NO_ROW;

  const wanted = Math.max(SCORED, candidates.limit);
  const likely = shortlist(files, cache.sketches.estimator(query), wanted * READ_FOR_EACH, candidates);
  const close = [...new Map([...likely, ...candidates.keyword].map((passage) => [nameOf(passage), passage])).values()]
    .filter((passage) => rowOf(passage) !== NO_ROW)
    .map(({ path, number }) => ({ path, number, score: cache.closeness(rowOf({ path, number }), query) }))
    .sort((a, b) => b.score - a.score);
  const best = close[0]?.score ?? 0;
  if (best < RELATED) return candidates.keyword;

  const floor = Math.max(close[wanted]?.score ?? 0, RELATED / 2);
  const above = close.filter(({ score }) => score > floor).map((near) => ({ ...near, score: near.score - floor }));
  return hybrid({
    keyword: byName(candidates.keyword),
    meaning: byName(candidates.lift(above)),
    lead: best - RELATED,
    hasVector: (name) => rowOf(passages.get(name)) !== NO_ROW,
  }).flatMap(([name, score]) => {
    const passage = passages.get(name);
    return passage ? { ...passage, score } : [];
  });
}

/** The `count` eligible passages with the best estimates. */
function shortlist(files: Files, estimate: (row: number) => number, count: number, candidates: Candidates): Scored[] {
  let best: Scored[] = [];
  let bar = -Infinity;
  const cut = () => (best = best.sort((a, b) => b.score - a.score).slice(0, count));
  files.forEach(({ rows }, path) => {
    for (let number = 0; number < rows.length; number++) {
      const row = rows[number] ?? NO_ROW;
      const score = row === NO_ROW ? -Infinity : estimate(row);
      if (score <= bar || !candidates.isEligible({ path, number })) continue;
      if (best.push({ path, number, score }) === count * 2) bar = cut()[count - 1]?.score ?? bar;
    }
  });
  return cut();
}
