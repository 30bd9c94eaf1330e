import * as z from 'zod';
import { skillName } from '../../core/skills/read-skills.ts';
import { oneLine } from '../../core/text.ts';
import { calledSkill, instructionsOf, listSkills, SKILL_TOOL } from '../skills/skill-text.ts';
import { currentSkills, readFileOf } from '../skills/skills.ts';
import type { Vault } from '../vault/vault.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

export function readSkill(vault: Vault): Tool {
  return defineTool({
    name: SKILL_TOOL,
    title: 'Read a skill',
    description: 'Reads a skill, or one of its files. No name lists all.',
    readOnly: true,
    input: z.object({ name: z.string().max(300).optional(), file: z.string().max(4096).optional(), offset }),
    activity: ({ name }) => (name ? `Reading the skill ${oneLine(name, 80)}` : 'Listing skills'),
    run({ name, file, offset }, { gate, turn }) {
      const call = turn && calledSkill(vault, gate, turn.message);
      const called = call && 'skill' in call ? call : undefined;
      const { skills, problems } = currentSkills(vault, gate.config);
      const open = skills.filter((one) => one.forAgents || one.name === called?.skill.name);
      if (!name && file) throw new Error('name: say which skill the file belongs to');
      if (!name) return { text: page(listSkills(open) || 'There are no skills.', offset) };

      const wanted = skillName(name);
      const skill = open.find((one) => one.name === wanted);
      if (!skill) {
        const problem = problems.find((one) => one.name === wanted);
        if (problem) throw new Error(`${problem.path}: ${problem.message}.`);
        throw new Error(`There is no skill ${name} that you may load. Leave out name to list them.`);
      }
      const words = called?.skill.name === wanted ? called.words : undefined;
      const text = file ? readFileOf(vault, gate.config, skill, file) : instructionsOf(vault, gate, skill, words);
      return { text: page(text || '[The file is empty.]', offset) };
    },
  });
}
