// What agents can read, as the person is shown it, and changing that.
import { isAbsolute } from 'node:path';
import { parseFields } from '../../core/errors.ts';
import { settingsProperties } from '../../core/notes.ts';
import { isWithin } from '../../core/paths.ts';
import { vaultPaths } from '../../core/properties.ts';
import type { Exclusions } from '../../core/setup-protocol.ts';
import type { Config } from '../access/config.ts';
import { Gate } from '../access/gate.ts';
import { agentsOf } from '../../core/room/members.ts';
import { parseNote, setProperty } from '../vault/frontmatter.ts';
import type { Vault } from '../vault/vault.ts';
import { keyIn, updateSettings } from './settings/note-fields.ts';

/** Counts by asking the gate, so the figures are what agents really get. */
export function exclusionsOf(vault: Vault, config: Config, paths: Iterable<string>): Exclusions {
  const gates = distinctGates(vault, config);
  const all = { files: 0, readable: 0 };
  const folders = new Map<string, Exclusions['folders'][number]>();
  for (const path of paths) {
    if (isWithin(path, config.root)) continue;
    const top = path.slice(0, Math.max(0, path.indexOf('/')));
    const folder = folders.get(top) ?? { path: top, files: 0, readable: 0 };
    if (top !== '') folders.set(top, folder);
    const isReadable = gates.some((gate) => gate.mayList(path));
    for (const count of [all, folder]) {
      count.files++;
      if (isReadable) count.readable++;
    }
  }
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return {
    ...all,
    folders: [...folders.values()].sort((a, b) => compare(a.path, b.path)),
    excluded: [...new Set(config.excluded)].filter((path) => !isAbsolute(path)),
    obsidianFilters: config.obsidianFilters,
  };
}

/** Outside the room's folder, gates differ only by their channel's `reads` and `writes`. */
function distinctGates(vault: Vault, config: Config): Gate[] {
  const gates = new Map<string, Gate>();
  for (const channel of config.paused ? [] : config.channels) {
    const agent = channel.fault ? undefined : agentsOf(config, channel).find(({ fault }) => !fault);
    if (agent) gates.set(JSON.stringify([channel.reads, channel.writes]), new Gate(vault, config, agent, channel));
  }
  return [...gates.values()];
}

export function setExclusions(vault: Vault, config: Config, given: string[]): void {
  const entries = parseFields(vaultPaths, given).map((entry) => {
    if (config.excluded.includes(entry)) return entry;
    if (entry === '') throw new Error('The whole vault cannot be excluded. Name its folders.');
    // An entry that names nothing would pause every agent.
    const found = [entry, `${entry}.md`].map((path) => vault.realPath(path)).find((path) => vault.stat(path));
    if (found === undefined) throw new Error(`There is no folder or note "${entry}" in this vault. Check its path.`);
    return isAbsolute(found) ? entry : found;
  });
  updateSettings(vault, config, (text) => {
    const { properties, fault } = parseNote(text);
    if (fault) throw new Error(fault);
    // The list that the person was shown is empty while the settings cannot be read, and must not replace theirs.
    parseFields(settingsProperties, properties);
    return setProperty(text, keyIn(text, 'exclude'), [...new Set(entries)]);
  });
}
