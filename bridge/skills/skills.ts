// The room's skills as they are on disk now, and the files beside each.
import { restore } from '../../core/inert.ts';
import { fold, isHidden, isNote, isWithin, tidyPath } from '../../core/paths.ts';
import { isExcluded, readSkills, type Skill, type Skills } from '../../core/skills/read-skills.ts';
import { SKILL_NOTE } from '../../core/skills/skill-note.ts';
import type { Config } from '../access/config.ts';
import { Sources } from '../access/sources.ts';
import type { Vault } from '../vault/vault.ts';
import { walkAll } from '../vault/walk.ts';

const lastRead = new WeakMap<Config, { sources: Sources; skills: Skills }>();

/** It asks the file system, never the watcher, so a hand edit holds from the next call. */
export function currentSkills(vault: Vault, config: Config): Skills {
  const last = lastRead.get(config);
  if (last?.sources.areUnchanged()) return last.skills;
  const sources = new Sources(vault);
  const skills = readSkills(sources, config.root, config.excluded);
  lastRead.set(config, { sources, skills });
  return skills;
}

/** By their paths in the skill's folder. */
export function filesOf(vault: Vault, { excluded }: Config, { folder }: Skill): string[] {
  const files: string[] = [];
  walkAll(vault, folder, { file: (path) => isExcluded(path, excluded) || files.push(path.slice(folder.length + 1)) });
  return files.filter((file) => fold(file) !== fold(SKILL_NOTE)).sort();
}

/** The refusal does not tell whether a file outside the folder exists. */
export function readFileOf(vault: Vault, { excluded }: Config, { name, folder }: Skill, given: string): string {
  const real = vault.realPath(`${folder}/${tidyPath(given)}`);
  const isOwn = isWithin(real, folder) && !isHidden(real.slice(folder.length)) && !isExcluded(real, excluded);
  if (!isOwn || !vault.stat(real)?.isFile())
    throw new Error(`The skill ${name} has no file ${given}. Leave out file to see those that it has.`);
  const text = vault.readTextFile(real);
  return isNote(real) ? restore(text) : text;
}
