import type { PassageTable } from './passage-table.ts';
import { byRank, type Match } from './passage.ts';
import type { Scores } from './scores.ts';

/** Each further passage of a note keeps this share of the weight of the one before. */
const REPEAT_WEIGHT = 0.6;

type Candidate = Match & { id: number };

/** The best `limit` matches, with at most `perNote` passages from any one note. */
export function bestMatches(scores: Scores, table: PassageTable, limit: number, perNote: number): Candidate[] {
  // A note's second passage can make the list only behind its first, so only the leaders' notes need a second look.
  const leaders = findLeaders(scores, table, limit);
  const followers = leaders.flatMap((leader) =>
    leader.isMessage || perNote === 1 ? [] : findFollowers(leader, scores, table, perNote - 1),
  );
  return [...leaders, ...followers].sort(byRank).slice(0, limit);
}

/** The best messages and notes, each note by its best passage. */
function findLeaders({ values, ids, count }: Scores, table: PassageTable, limit: number): Candidate[] {
  let leaders: Candidate[] = [];
  let bar = 0;
  for (let at = 0; at < count; at++) {
    const id = ids[at] ?? 0;
    const score = values[id] ?? 0;
    if (score < bar) continue;
    if (leaders.push(table.matchOf(id, score)) <= limit * 2) continue;
    leaders = cut(leaders, limit);
    bar = leaders[limit - 1]?.score ?? 0;
  }
  return cut(leaders, limit);
}

function cut(candidates: Candidate[], limit: number): Candidate[] {
  const notes = new Set<string>();
  const isLeader = ({ isMessage, source }: Candidate) => isMessage || (!notes.has(source) && notes.add(source));
  return candidates.sort(byRank).filter(isLeader).slice(0, limit);
}

function findFollowers(leader: Candidate, scores: Scores, table: PassageTable, most: number): Candidate[] {
  const { values } = scores;
  const others: number[] = [];
  for (let id = table.latestOf(leader.source); id !== 0; id = table.previous(id)) {
    if (id !== leader.id && values[id] !== 0 && scores.matchesOnItsOwn(id)) others.push(id);
  }
  return others
    .sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0) || a - b)
    .slice(0, most)
    .map((id, rank) => table.matchOf(id, (values[id] ?? 0) * REPEAT_WEIGHT ** (rank + 1)));
}
