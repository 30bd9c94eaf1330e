import { messageOf, type Problem } from '../errors.ts';
import { restore } from '../inert.ts';
import { fold, isWithin } from '../paths.ts';
import type { NoteSource } from '../room/note-source.ts';
import { oneLine } from '../text.ts';
import { parseSkill, SKILL_NOTE, SKILLS_FOLDER } from './skill-note.ts';

// The specification's limits.
const NAME_LENGTH = 64;
const DESCRIPTION_LENGTH = 1024;

export interface Skill {
  /** Its folder's name, as it is typed after a slash. */
  name: string;
  folder: string;
  description: string;
  body: string;
  forAgents: boolean;
  forPeople: boolean;
}

export interface Skills {
  /** By name. */
  skills: Skill[];
  /** Those that cannot be used. */
  problems: (Problem & { name: string })[];
}

type Source = NoteSource & { realPath(path: string): string };

export function skillName(given: string): string {
  return (fold(given).match(/[\p{L}\p{M}\p{N}_]+/gu) ?? []).join('-');
}

export function isExcluded(path: string, excluded: string[]): boolean {
  return excluded.some((folder) => isWithin(fold(path), fold(folder)));
}

/** An excluded skill is as if it were not there. */
export function readSkills(source: Source, root: string, excluded: string[]): Skills {
  const spelled = (folder: string, name: string) => {
    const names = source.list(folder).map((entry) => entry.name);
    return `${folder}/${names.includes(name) ? name : (names.find((one) => fold(one) === fold(name)) ?? name)}`;
  };
  const top = spelled(root, SKILLS_FOLDER);
  const skills = new Map<string, Skill>();
  const problems: Skills['problems'] = [];
  let entries;
  try {
    entries = source.list(top);
  } catch (error) {
    // Agents still answer.
    return { skills: [], problems: [{ name: '', path: top, message: messageOf(error) }] };
  }
  for (const entry of entries) {
    const folder = `${top}/${entry.name}`;
    const name = skillName(entry.name);
    let path = folder;
    try {
      if (entry.isFile() || isExcluded(folder, excluded)) continue;
      path = spelled(folder, SKILL_NOTE);
      const real = source.realPath(path);
      if (isExcluded(path, excluded)) continue;
      // Elsewhere an agent could change it, or it could be a file that was never meant for a prompt.
      if (!isWithin(real, folder)) throw new Error('it leads through a symlink out of its folder; copy the skill in');
      if (isExcluded(real, excluded)) continue;
      if (!source.exists(path)) throw new Error('the file is missing; add it, or remove the folder');
      if (name === '' || name.length > NAME_LENGTH)
        throw new Error(`its folder’s name must have 1 to ${NAME_LENGTH} letters, digits and hyphens; rename it`);
      const other = skills.get(name);
      if (other) throw new Error(`${other.folder} is /${name} too; rename one of them`);
      skills.set(name, skillOf(name, folder, source.read(path)));
    } catch (error) {
      problems.push({ name, path, message: messageOf(error) });
    }
  }
  return { skills: [...skills.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), problems };
}

/** A skill that first run took in is defused. */
function skillOf(name: string, folder: string, text: string): Skill {
  const { properties, body } = parseSkill(text);
  const description = properties.description?.trim() || body.replace(/^#+ /, '').replace(/\n[^]*/, '');
  return {
    name,
    folder,
    description: oneLine(restore(description), DESCRIPTION_LENGTH),
    body: restore(body),
    forAgents: properties['disable-model-invocation'] !== true,
    forPeople: properties['user-invocable'] !== false,
  };
}
