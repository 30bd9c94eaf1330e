// How a message calls a skill: `/name arguments`, at its start or right after the agents that it mentions.
import type { Completion } from '../composer-protocol.ts';
import { splitContext } from '../context.ts';
import { fold } from '../paths.ts';
import { oneLine } from '../text.ts';
import type { Skill } from './read-skills.ts';

/** `/skill:name` reaches a skill that has the name of one of the composer's commands. */
export const SKILL_PREFIX = 'skill:';
const CALL = /^\/(?:skill:)?([\p{L}\p{M}\p{N}_-]+)[.,:!?]?(?:\s|$)/iu;
const OFFERED = 50;

interface Named {
  id: string;
  name: string;
}

/** What follows the mentions with which `text` opens. */
export function afterMentions(text: string, agents: readonly Named[]): string {
  const names = agents.flatMap(({ id, name }) => [fold(id), fold(name)]).sort((a, b) => b.length - a.length);
  let rest = text.normalize('NFC').trimStart();
  while (/^[@＠]/.test(rest)) {
    const name = names.find((one) => fold(rest.slice(1, 1 + one.length)) === one);
    if (name === undefined) break;
    rest = rest.slice(1 + name.length).replace(/^[\s,:]+/, '');
  }
  return rest;
}

/** Whether there is such a skill is for the caller to see. */
export function skillCallIn(text: string, agents: readonly Named[]): { name: string; words: string } | undefined {
  const rest = afterMentions(splitContext(text).own, agents);
  const [call, name] = CALL.exec(rest) ?? [];
  return call && name ? { name: fold(name), words: rest.slice(call.length).trim() } : undefined;
}

/** Names that start with `query`, then those with a later word that does. */
export function completeSkills(skills: Skill[], query: string): Completion[] {
  const typed = fold(query);
  const offered = skills.filter(({ forPeople }) => forPeople);
  const found = new Set([
    ...offered.filter(({ name }) => name.startsWith(typed)),
    ...offered.filter(({ name }) => name.includes(`-${typed}`)),
  ]);
  return [...found]
    .slice(0, OFFERED)
    .map(({ name, description }) => ({ insert: `/${name}`, label: `/${name}`, detail: oneLine(description, 120) }));
}
