// A message is read with what was said around it: an answer seldom repeats its question's words.
import type { TokenScore } from '@orama/orama';
import type { Cues } from './cues.ts';
import type { PassageTable } from './passage-table.ts';

/** What a message gets of the scores of the question before it, the next message, those two away, and its day's best. */
const SHARE = { question: 0.2, next: 0.2, second: 0.1, day: 0.15 };
/** What it gets for a word that it lacks and a neighbour has, by their distance. */
const LENT = [0.5, 0.5, 0.4, 0.4];
const QUESTION_WEIGHT = 0.85;
const LENGTH_POWER = 0.15;
/** A message of this many terms is neither lifted nor lowered for its length, and from four times that all are alike. */
const USUAL_LENGTH = 25;

/** How passages match on their own. */
export interface Matching {
  scoreOf(id: number): number;
  /** Whether the gate and the filters let a neighbour in. */
  admits(id: number): boolean;
  /** A sentence asks for an answer, which may share no word with it. A word or two asks for those words. */
  isSentence: boolean;
  /** Where the score is made of words: a bit for each that a passage holds, and what some of them are worth. */
  words?: { heldBy(id: number): number; worthOf(bits: number): number };
}

/** The final scores of `ids`, and of the messages next to them. */
export function lifted(ids: number[], matching: Matching, table: PassageTable, cues: Cues): TokenScore[] {
  const scored: TokenScore[] = [];
  const messages = new Set<number>();
  const bestOfDay = new Map<number, number>();
  for (const id of ids) {
    if (table.isMessage(id)) {
      const day = table.sourceNumberOf(id);
      bestOfDay.set(day, Math.max(bestOfDay.get(day) ?? 0, matching.scoreOf(id)));
      messages.add(id);
    } else scored.push([id, matching.scoreOf(id) * cues.factorOf(id)]);
  }
  for (const id of [...messages]) {
    const [before, after] = [table.previous(id), table.next(id)];
    for (const other of [before, after, table.previous(before), table.next(after)]) {
      if (other === 0 || messages.has(other)) continue;
      if ((matching.isSentence || matching.scoreOf(other) > 0) && matching.admits(other)) messages.add(other);
    }
  }
  for (const id of messages) {
    const day = SHARE.day * (bestOfDay.get(table.sourceNumberOf(id)) ?? 0);
    // A message with no match around it keeps its score, and so its place among notes.
    const score = (matching.scoreOf(id) + fromNeighbours(id, matching, table) + day) / (1 + SHARE.day);
    scored.push([id, score * cues.factorOf(id) * (matching.isSentence ? tellingOf(id, table) : 1)]);
  }
  return scored;
}

/** A share of the neighbours' scores, and more of the words that they hold and the message lacks. */
function fromNeighbours(id: number, matching: Matching, table: PassageTable): number {
  const { words } = matching;
  let [before, after] = [table.previous(id), table.next(id)];
  let gain =
    (table.isQuestion(before) ? SHARE.question : 0) * matching.scoreOf(before) +
    SHARE.next * matching.scoreOf(after) +
    SHARE.second * (matching.scoreOf(table.previous(before)) + matching.scoreOf(table.next(after)));
  if (!words) return gain;
  let held = words.heldBy(id);
  for (const share of LENT) {
    const around = words.heldBy(before) | words.heldBy(after);
    gain += share * words.worthOf(around & ~held);
    held |= around;
    [before, after] = [table.previous(before), table.next(after)];
  }
  return gain;
}

/** How likely a message is to tell something: a question is less so, and a long one more. */
function tellingOf(id: number, table: PassageTable): number {
  const byLength = Math.min(table.lengthOf(id) / USUAL_LENGTH, 4) ** LENGTH_POWER;
  return byLength * (table.isQuestion(id) ? QUESTION_WEIGHT : 1);
}
