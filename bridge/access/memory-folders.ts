// Where memory may live. A vault can come from anyone, so its notes and symlinks cannot point memory outside it.
import { isAbsolute } from 'node:path';
import { AGENTS_FOLDER, CHANNELS_FOLDER, MEMORY_FOLDER } from '../../core/layout.ts';
import type { Agent } from '../../core/notes.ts';
import { fold, isHidden, isWithin } from '../../core/paths.ts';

const ROOM_FOLDERS = [AGENTS_FOLDER, CHANNELS_FOLDER, 'Schedules', 'Suggestions', 'Skills'];

export interface MemoryRoots {
  /** The one in use: the device's if it has one, else the vault's. */
  active: string;
  /** All that hold memory, in use or not. */
  all: string[];
}

interface Disk {
  realPath(path: string): string;
}

export function memoryRoots(
  disk: Disk,
  root: string,
  ofVault: string | undefined,
  ofDevice: string | undefined,
): MemoryRoots {
  const standard = `${root}/${MEMORY_FOLDER}`;
  const roots = [ofVault ?? standard, ...(ofDevice === undefined ? [] : [ofDevice])].map((given) => {
    const real = disk.realPath(given);
    if (isAbsolute(real) && given === ofDevice) return real;
    const isTaken =
      fold(real) === fold(root) || ROOM_FOLDERS.some((name) => isWithin(fold(real), fold(`${root}/${name}`)));
    const fault = faultOfPlace(real) ?? (isTaken ? `is a part of ${root} that has another use` : undefined);
    if (fault) throw new Error(`memoryRoot: ${given} ${fault}; choose another folder`);
    return real;
  });
  return { active: roots.at(-1) ?? standard, all: [standard, ...roots] };
}

/** The real path of an agent's memory. Throws when the agent's note or a symlink puts it where it cannot be. */
export function memoryFolder(
  disk: Disk,
  root: string,
  roots: MemoryRoots,
  { id, memoryDir }: Pick<Agent, 'id' | 'memoryDir'>,
): string {
  const given = memoryDir ?? `${roots.active}/${id}`;
  const real = disk.realPath(given);
  if (isAbsolute(given) && isWithin(real, roots.active)) return real;
  const isTaken = isWithin(fold(real), fold(root)) && !roots.all.some((folder) => isWithin(fold(real), fold(folder)));
  const fault = faultOfPlace(real) ?? (isTaken ? `is a part of ${root} that has another use` : undefined);
  if (fault) throw new Error(`memoryDir: ${given} ${fault}; choose another folder`);
  return real;
}

function faultOfPlace(real: string): string | undefined {
  if (isAbsolute(real)) return 'leads outside the vault, which only "vaultroom device --memory-root" allows';
  if (real === '') return 'is the whole vault';
  return isHidden(real) ? 'is a dot-folder' : undefined;
}
