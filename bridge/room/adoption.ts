// Takes in what the person wrote for other agent programs. Only text is copied, and the sources stay as they are.
import { isAbsolute } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { defuse } from '../../core/inert.ts';
import { DEFAULT_AGENT } from '../../core/layout.ts';
import { checkLimit } from '../../core/limits.ts';
import { isLinkableName, isNote } from '../../core/paths.ts';
import type { Adoptable } from '../../core/setup-protocol.ts';
import { isExcluded, skillName } from '../../core/skills/read-skills.ts';
import { parseSkill, SKILL_NOTE, SKILLS_FOLDER } from '../../core/skills/skill-note.ts';
import type { Config } from '../access/config.ts';
import { formatNote, splitNote } from '../vault/frontmatter.ts';
import { decodeStrictly, type Vault } from '../vault/vault.ts';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
const SKILLS_SOURCE = '.claude/skills';
/** The template's. A person's skill of the same name is taken in beside it. */
const SHIPPED_SKILLS = ['daily-briefing', 'tidy-memory', 'weekly-review'];

/** `text` is what would be written, and is empty when there is an obstacle. */
type Source = Adoptable & { text: string };

export function findAdoptable(vault: Vault, config: Config): Adoptable[] {
  return sourcesOf(vault, config).map(({ path, kind, target, obstacle }) => ({ path, kind, target, obstacle }));
}

export function adopt(vault: Vault, config: Config, paths: string[]): void {
  const sources = sourcesOf(vault, config);
  const chosen = [...new Set(paths)].map((path) => {
    const source = sources.find((one) => one.path === path);
    if (!source) throw new Error(`${path} is not there to take in, or has been taken in already.`);
    if (source.obstacle) throw new Error(`${path}: ${source.obstacle}`);
    return source;
  });
  for (const { kind, target, text } of chosen) {
    if (kind === 'skill') vault.create(target, text);
    else vault.update(target, (note) => note && appended(note, text));
  }
}

function appended(note: string, section: string): string {
  const added = `${note.endsWith('\n') ? '' : '\n'}\n${section}\n`;
  return note + (note.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
}

function sourcesOf(vault: Vault, config: Config): Source[] {
  return [...instructionsOf(vault, config), ...skillsOf(vault, config)];
}

function instructionsOf(vault: Vault, config: Config): Source[] {
  const agents = config.agents.filter(({ fault }) => !fault);
  const agent = agents.find(({ id }) => id === DEFAULT_AGENT) ?? agents[0];
  if (!agent) return [];
  // CLAUDE.md is often a copy of AGENTS.md, a link to it, or one line that imports it.
  const seen = new Set(['', ...INSTRUCTION_FILES.flatMap((path) => [`@${path}`, `@./${path}`])]);
  return INSTRUCTION_FILES.filter((path) => vault.stat(path)).flatMap((path) =>
    offer({ path, kind: 'instructions', target: agent.path }, () => {
      const body = splitNote(readSource(vault, config, path)).body.trim();
      const heading = `## From ${path}`;
      const isKnown = seen.has(body) || agent.instructions.split(/\r?\n/).includes(heading);
      seen.add(body);
      return isKnown ? undefined : `${heading}\n\n${defuse(body, 'person')}`;
    }),
  );
}

function skillsOf(vault: Vault, config: Config): Source[] {
  if (!vault.stat(SKILLS_SOURCE)?.isDirectory()) return [];
  const names = vault.list(SKILLS_SOURCE).map(({ name }) => name);
  return names.sort().flatMap((given) => {
    const path = `${SKILLS_SOURCE}/${given}/${SKILL_NOTE}`;
    const name = SHIPPED_SKILLS.includes(skillName(given)) ? `my-${given}` : given;
    const target = `${config.root}/${SKILLS_FOLDER}/${name}/${SKILL_NOTE}`;
    if (!vault.stat(path) || vault.stat(vault.realPath(target))) return [];
    return offer({ path, kind: 'skill', target }, () => {
      if (!isLinkableName(name)) throw new Error('Its folder’s name does not work in a vault. Rename the folder.');
      const { properties, body } = parseSkill(readSource(vault, config, path));
      const description = properties.description ? defuse(properties.description, 'person') : undefined;
      return formatNote({ name, ...properties, description }, defuse(body, 'person'));
    });
  });
}

/** `write` gives nothing when there is nothing new, and throws the obstacle. */
function offer(source: Adoptable, write: () => string | undefined): Source[] {
  try {
    const text = write();
    return text === undefined ? [] : [{ ...source, text }];
  } catch (error) {
    return [{ ...source, text: '', obstacle: messageOf(error) }];
  }
}

/** The text goes into prompts and git, so a link must not bring in a file that was not meant for either. */
function readSource(vault: Vault, config: Config, path: string): string {
  const real = vault.realPath(path);
  const stats = vault.stat(real);
  if (isAbsolute(real)) throw new Error('It is a link to a place outside the vault. Copy the file in to use it.');
  if (!stats?.isFile() || !isNote(real)) throw new Error('It is not a Markdown file.');
  if (isExcluded(real, config.excluded)) throw new Error('It is excluded from what agents may read.');
  checkLimit('ADOPTED_BYTES', stats.size, 'The file', 'Shorten it.');
  return decodeStrictly(vault.readBytes(real)).replace(/\r\n?/g, '\n');
}
