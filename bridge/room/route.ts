// Who answers a message. docs/agents.md has the rules.
import { outsideCode } from '../../core/code-spans.ts';
import type { Message, Reason } from '../../core/message.ts';
import type { Agent, Channel } from '../../core/notes.ts';
import { fold } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { Decision, Question } from '../models/decision.ts';
import { grouped, showMessage } from '../tools/material.ts';
import { mentionsIn } from './mentions.ts';

/** From this confidence on, a pick is sure, and "nobody" is heeded. */
const SURE = 0.6;
const NOBODY = 'none';
const SHOWN_LENGTH = 400;

export interface Company {
  mode: Channel['mode'];
  /** The channel's agents, the first one first. */
  agents: Agent[];
  /** The vault's other agents. */
  outsiders: Agent[];
  /** The names of the people who are known here. */
  people: string[];
}

export interface Route {
  agents: Agent[];
  /** Left out when there was no choice to make. */
  why?: Reason;
  confidence?: number;
  /** With no decision yet: those among whom the decision node should pick. */
  candidates?: Agent[];
  /** Agents that were called, and are not in the channel. */
  absent?: Agent[];
}

/** Call it first with no decision, and again with one if the route has `candidates`. */
export function routeMessage({ text, meta }: Message, company: Company, decision?: Decision): Route {
  const { mode, agents, outsiders, people } = company;
  const called = mentionsIn(text, [...agents, ...people.map((name) => ({ id: name, name })), ...outsiders]);
  const among = (some: Agent[]) => called.flatMap((one) => some.find((agent) => agent === one) ?? []);
  if (called.length > 0 || mode === 'mention')
    return { agents: among(agents), why: 'mention', absent: among(outsiders) };

  const working = agents.filter(({ fault }) => !fault);
  // With none working, the first broken one is asked, so that the person sees what is wrong with it.
  if (working.length < 2) return { agents: (working.length > 0 ? working : agents).slice(0, 1) };

  const written = [...outsideCode(text).matchAll(/(?<!\S)#([\p{L}\p{M}\p{N}_/-]+)/gu)].map(([, tag = '']) => tag);
  const tags = new Set([...written, ...(meta.tags ?? [])].map(fold));
  const tagged = working.filter((agent) => agent.tags.some((tag) => tags.has(fold(tag))));
  if (tagged.length === 1) return { agents: tagged, why: 'tag' };

  const candidates = tagged.length > 1 ? tagged : working;
  const first: Route = { agents: working.slice(0, 1), why: 'first' };
  if (!decision) return { ...first, candidates };
  const { choice, confidence } = decision;
  const picked = candidates.find(({ id }) => id === choice);
  if (picked) return { agents: [picked], why: confidence >= SURE ? 'pick' : 'unsure', confidence };
  return confidence >= SURE ? { agents: [] } : first;
}

/** To whom an agent's reply hands work. A name in a quotation is someone else's call. */
export function handOffOf({ text, meta }: Message, agents: Agent[]): Agent[] {
  if (meta.cut === 'stopped' || meta.origin !== undefined) return [];
  return mentionsIn(text.replace(/^[\t ]*>.*/gm, ''), agents).filter(({ id }) => id !== meta.by);
}

/** `recent` are the messages before this one, and `working` the agents that are still answering those. */
export function routingQuestion(
  message: Message,
  candidates: Agent[],
  { recent, working, everyone }: { recent: Message[]; working: string[]; everyone: Agent[] },
): Question {
  const roleOf = ({ name, role, instructions }: Agent) => `${name}. ${role || oneLine(instructions, 200)}`;
  // An agent may be called `none`.
  const nobody = candidates.some(({ id }) => fold(id) === NOBODY) ? `(${NOBODY})` : NOBODY;
  const earlier = recent.map((one) => showMessage(one, everyone, { length: SHOWN_LENGTH }));
  return {
    task: 'Choose which agent of a team chat answers the new message, by its role. A follow-up stays with the agent that answered last. Small talk, or a question that no role covers, goes to the closest agent.',
    choices: [
      ...candidates.map((agent): [string, string] => [agent.id, roleOf(agent)]),
      [nobody, 'Only if the message is plainly meant for another person.'],
    ],
    material: [
      ...(earlier.length > 0 ? [`The messages before it:\n${grouped('chat', {}, earlier)}`] : []),
      ...(working.length > 0 ? [`Still answering those: ${working.join(', ')}`] : []),
      `The new message:\n${showMessage(message, everyone, { length: SHOWN_LENGTH * 5 })}`,
    ].join('\n\n'),
  };
}
