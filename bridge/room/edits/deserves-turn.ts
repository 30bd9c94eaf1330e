// Whether an edit to a channel's object calls for an agent.
import type { Agent, Channel } from '../../../core/notes.ts';
import { oneLine } from '../../../core/text.ts';
import type { Decision, Question } from '../../models/decision.ts';
import { tagged } from '../../tools/material.ts';

const THRESHOLD = 0.5;
/** No agent's id can hold a bracket of this kind. */
const NOBODY = '[nobody]';
const TOPIC_LENGTH = 300;

export function editQuestion({ name, topic }: Channel, agents: Agent[], path: string, diff: string): Question {
  const about = topic.trim() === '' ? '' : ` Its topic: ${oneLine(topic, TOPIC_LENGTH)}`;
  return {
    task: `A person has edited a note of the channel "${name}".${about}
Decide whether one of its agents should speak up unasked, and which. Choose an agent when the change leaves a question or a request, or holds a mistake or a risk, that its role covers. A new comment, between %% marks, often does. Most edits need nobody. Lines with + are new, and lines with - are gone.`,
    choices: [
      ...agents.map(({ id, name, role }): [string, string, string] => [
        id,
        role === '' ? name : `${name}: ${role}`,
        name,
      ]),
      [NOBODY, 'Ordinary writing, rewording or tidying, or a remark meant for a person'],
    ],
    material: tagged('note', { path }, diff),
  };
}

/** The agent that gets a turn, if any does. */
export function deservesTurn(decision: Decision | undefined, agents: Agent[]): Agent | undefined {
  return decision && decision.confidence >= THRESHOLD ? agents.find(({ id }) => id === decision.choice) : undefined;
}
