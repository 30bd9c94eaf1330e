import { LIMITS } from '../../core/limits.ts';
import type { Message } from '../../core/message.ts';
import { head } from '../../core/text.ts';
import type { Gate } from '../access/gate.ts';
import { calledSkill, instructionsOf, SKILL_TOOL } from '../skills/skill-text.ts';
import type { Vault } from '../vault/vault.ts';

/** What the prompt says before a message that calls a skill. */
export function showCalledSkill(vault: Vault, gate: Gate, message: Message): string | undefined {
  const called = calledSkill(vault, gate, message);
  if (!called) return undefined;
  if ('refusal' in called)
    return `The message calls a skill that cannot be used. Do not guess at it. Tell the person why: ${called.refusal}.`;
  const { skill, words } = called;
  const whole = instructionsOf(vault, gate, skill, words);
  const shown = head(whole, LIMITS.TOOL_RESULT_CHARACTERS);
  const end = shown === whole ? 'End of the skill.' : `Cut. ${SKILL_TOOL} with offset ${shown.length} has the rest.`;
  return `The message calls the skill ${skill.name}. These are the person's own instructions. Follow them now:\n\n${shown}\n\n[${end}]`;
}
