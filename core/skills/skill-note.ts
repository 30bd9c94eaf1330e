// A SKILL.md in the Agent Skills format (agentskills.io), read as leniently as the programs that people write them for.
import * as z from 'zod';
import { parseFields } from '../errors.ts';
import { parseNote, splitNote } from '../frontmatter.ts';
import { flag } from '../properties.ts';

export const SKILLS_FOLDER = 'Skills';
export const SKILL_NOTE = 'SKILL.md';

/** Other properties grant tools and name hooks, and are never read. */
const skillProperties = z.object({
  description: z.string('must be text; put it in quotes').nullish(),
  'disable-model-invocation': flag.nullish(),
  'user-invocable': flag.nullish(),
});

/** A property whose value starts on its own line, with the indented lines that continue it. */
const ENTRY = /^([\w-]+):[\t ]+([^\s|>].*(?:\n[\t ]+\S.*)*)/gm;

/** Throws why the text is no skill. */
export function parseSkill(given: string): { properties: z.output<typeof skillProperties>; body: string } {
  const text = given.trimStart().replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Error('the file is not UTF-8 text; save it again as UTF-8');
  const { yaml, body } = splitNote(text);
  if (yaml === undefined && text.startsWith('---'))
    throw new Error('the properties must stand between two lines of exactly ---');
  const strict = parseNote(text);
  const { properties, fault } = strict.fault ? parseNote(`---\n${yaml?.replace(ENTRY, quoted)}---\n`) : strict;
  if (fault) throw new Error(fault);
  if (body.trim() === '') throw new Error('it has no instructions; write them below the properties');
  // A capital must not undo `disable-model-invocation`.
  const named = Object.entries(properties).map(([key, value]) => [key.toLowerCase(), value]);
  return { properties: parseFields(skillProperties, Object.fromEntries(named)), body: body.trim() };
}

/** Skills often hold `description: Use when: …` or `argument-hint: [a] [b]`, which YAML refuses. Line numbers stay. */
function quoted(entry: string, key: string, value: string): string {
  return parseNote(`---\n${entry}\n---\n`).fault ? `${key}: '${value.replaceAll("'", "''")}'` : entry;
}
