// What a model is shown of skills.
import type { Message } from '../../core/message.ts';
import { skillCallIn } from '../../core/skills/calling.ts';
import type { Skill } from '../../core/skills/read-skills.ts';
import { oneLine } from '../../core/text.ts';
import type { Gate } from '../access/gate.ts';
import type { Vault } from '../vault/vault.ts';
import { currentSkills, filesOf } from './skills.ts';

export const SKILL_TOOL = 'read_skill';
const PROMPT_SKILLS = 40;
/** The characters that the descriptions in a prompt share. */
const DESCRIPTIONS_LENGTH = 6000;
const LISTED_FILES = 100;
/** Longer arguments are not repeated. */
const ARGUMENTS_LENGTH = 2000;

export function listSkills(skills: Skill[], length = Infinity): string {
  return skills.map(({ name, description }) => `- ${name}: ${oneLine(description, length)}`).join('\n');
}

/** For the system prompt. Undefined when the turn can load none. */
export function skillsOnOffer(vault: Vault, { config }: Gate, { meta }: Message): string | undefined {
  const skills = currentSkills(vault, config).skills.filter(({ forAgents }) => forAgents);
  if (skills.length === 0 || meta.tools?.includes(SKILL_TOOL) === false) return undefined;
  const shown = skills.slice(0, PROMPT_SKILLS);
  const rest = skills.length - shown.length;
  return [
    `Skills are the person's own instructions. When one fits the task, call ${SKILL_TOOL} and follow it:`,
    listSkills(shown, Math.floor(DESCRIPTIONS_LENGTH / shown.length)),
    ...(rest > 0 ? [`…and ${rest} more, which ${SKILL_TOOL} lists when given no name.`] : []),
  ].join('\n');
}

/** The skill that a person's or a job's message calls, or why it cannot be had. */
export function calledSkill(
  vault: Vault,
  { config }: Gate,
  { kind, text }: Message,
): { skill: Skill; words: string } | { refusal: string } | undefined {
  const call = (kind === 'person' || kind === 'schedule') && skillCallIn(text, config.agents);
  if (!call) return undefined;
  const { skills, problems } = currentSkills(vault, config);
  const skill = skills.find(({ name }) => name === call.name);
  if (!skill) {
    const problem = problems.find(({ name }) => name === call.name);
    return problem && { refusal: `${problem.path}: ${problem.message}` };
  }
  if (kind === 'person' && !skill.forPeople) return { refusal: `${skill.name} has user-invocable: false` };
  // An agent can write a job, and so could call what it may not load.
  if (kind === 'schedule' && !skill.forAgents)
    return { refusal: `${skill.name} has disable-model-invocation: true, so no job can call it` };
  return { skill, words: call.words };
}

/** `words` are the arguments, when a message called it. */
export function instructionsOf(vault: Vault, gate: Gate, skill: Skill, words?: string): string {
  const asked = words !== undefined && words.length <= ARGUMENTS_LENGTH ? words : '(what the message asks for)';
  const body = skill.body.replace(/\$(ARGUMENTS|MEMORY_FOLDER)\b(?!\[)/g, (_, name) =>
    name === 'ARGUMENTS' ? asked : gate.memoryFolder,
  );
  const files = filesOf(vault, gate.config, skill);
  if (files.length === 0) return body;
  const rest = files.length > LISTED_FILES ? `\n…and ${files.length - LISTED_FILES} more.` : '';
  return `${body}\n\nThe skill's files, which ${SKILL_TOOL} reads and does not run:\n${files.slice(0, LISTED_FILES).join('\n')}${rest}`;
}
