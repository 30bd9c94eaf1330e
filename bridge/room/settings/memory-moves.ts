// When a setting names another memory folder, the memories must neither be left behind nor open to other agents.
import { isAbsolute } from 'node:path';
import { MEMORY_FOLDER } from '../../../core/layout.ts';
import type { Agent } from '../../../core/notes.ts';
import { fold, isNote, isWithin } from '../../../core/paths.ts';
import type { Config } from '../../access/config.ts';
import { memoryFolder, memoryRoots } from '../../access/memory-folders.ts';
import { addToProperty } from '../../vault/frontmatter.ts';
import { isVacant, moveFolder } from '../../vault/move-folder.ts';
import type { Vault } from '../../vault/vault.ts';
import { walkAll } from '../../vault/walk.ts';
import { keyIn, updateSettings } from './note-fields.ts';

const holds = (folder: string, path: string) => isWithin(fold(path), fold(folder));

/** Moves all memory to a new root. `write` stores the setting. */
export function changeMemoryRoot(vault: Vault, config: Config, given: string | undefined, write: () => void): void {
  const to = memoryRoots(vault, config.root, given, undefined).active;
  const from = config.memoryRoots.all[1];
  // The folder was renamed by hand, and the setting only catches up.
  if (from === to || config.moved.some((moved) => moved.from === from && moved.to === to)) return write();
  if (config.paused || from === undefined) throw new Error(`Mend the settings first. ${config.paused}.`);
  const named = config.agents.find(({ memoryDir }) => memoryDir !== undefined && holds(from, memoryDir));
  if (named) throw new Error(`${named.name} has a memory folder of its own in ${from}. Change that first.`);
  const isStandard = fold(to) === fold(`${config.root}/${MEMORY_FOLDER}`);
  if (isVacant(vault, from) && isStandard) return write();
  if (!isVacant(vault, to))
    throw new Error(`${to} is not empty, and agents could no longer read what is in it. Choose a new or empty folder.`);
  moveMemories(vault, config, from, to, write);
}

/** Takes an agent's memories to a new folder, or has it take up one that exists. Says what became of them. */
export function changeMemoryDir(
  vault: Vault,
  config: Config,
  agent: Agent,
  memoryDir: string | undefined,
  write: () => void,
): string | undefined {
  if (config.paused) throw new Error(`Mend the settings first. ${config.paused}.`);
  const to = memoryFolder(vault, config.root, config.memoryRoots, { id: agent.id, memoryDir });
  const from = folderOf(config, agent);
  if (from === to || config.moved.some((moved) => moved.from === from && moved.to === to)) return void write();
  checkOpen(config, to);
  if (config.memoryRoots.all.some((root) => holds(to, root)))
    throw new Error(`${to} holds the memory of all agents. Choose another folder.`);
  if (from === undefined || isVacant(vault, from)) return void write();
  const isShared = config.memories.some((other) => other.agent !== agent.id && holds(from, other.folder));
  // A folder outside the vault may be on another disk.
  if (!isShared && isVacant(vault, to) && !isAbsolute(from) && !isAbsolute(to)) {
    moveMemories(vault, config, from, to, write);
    return `The memories of ${agent.name} were moved to ${to}.`;
  }
  const kept = keepClosed(vault, config, agent);
  write();
  return `${agent.name} now remembers in ${to}. ${kept}`;
}

/** Before an agent lets go of its memory folder: excludes it, if it would open to all. Says where the memories are. */
export function keepClosed(vault: Vault, config: Config, agent: Agent): string {
  const named = folderOf(config, agent) ?? agent.memoryDir;
  const folder = config.moved.find(({ from }) => from === named)?.to ?? named;
  if (folder === undefined || isVacant(vault, folder)) return '';
  const others = config.memories.filter((other) => other.agent !== agent.id);
  const closed = [...config.memoryRoots.all, ...others.map((other) => other.folder)];
  if (closed.some((place) => holds(place, folder))) return `Its memories so far stay in ${folder}.`;
  const inside = others.find((other) => holds(folder, other.folder));
  if (inside) throw new Error(`${folder} would open to all agents, but holds ${inside.folder}. Move that out first.`);
  updateSettings(vault, config, (text) => addToProperty(text, keyIn(text, 'exclude'), folder));
  return `Its memories so far stay in ${folder}, which is now excluded so that no other agent reads them.`;
}

function folderOf(config: Config, { id }: Agent): string | undefined {
  return config.memories.find(({ agent }) => agent === id)?.folder;
}

function checkOpen(config: Config, folder: string): void {
  const excluded = config.excluded.find((path) => holds(path, folder));
  if (excluded !== undefined)
    throw new Error(`${excluded} is excluded, so nothing could be remembered there. Choose another folder.`);
}

function moveMemories(vault: Vault, config: Config, from: string, to: string, write: () => void): void {
  checkOpen(config, to);
  if (holds(from, to)) throw new Error(`${to} is inside ${from}. Choose a folder outside it.`);
  const excluded = config.excluded.find((path) => holds(from, path));
  if (excluded !== undefined) throw new Error(`${excluded} is excluded by that path. Remove the exclusion first.`);
  if (!vault.stat(from)) return write();
  moveFolder(vault, from, to);
  try {
    write();
  } catch (error) {
    moveFolder(vault, to, from);
    throw error;
  }
  // `supersedes` links by full path. The walk passes over a note that cannot be rewritten.
  walkAll(vault, to, {
    file(path) {
      if (isNote(path)) vault.update(path, (text) => text?.replaceAll(`[[${from}/`, () => `[[${to}/`));
    },
  });
}
