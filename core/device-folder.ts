// Where the bridge and the plugin both look for one vault's device folder, and how the bridge says where it listens.
import * as z from 'zod';
import { slugOf } from './paths.ts';

export interface Machine {
  platform: string;
  /** The user's home folder. */
  home: string;
  env: Record<string, string | undefined>;
}

/** Vaultroom's per-user folder. It holds one subfolder a vault. */
export function userFolder({ platform, home, env }: Machine): string {
  if (env.VAULTROOM_HOME) return env.VAULTROOM_HOME;
  if (platform === 'win32') return `${env.LOCALAPPDATA || `${home}/AppData/Local`}/Vaultroom`;
  if (platform === 'darwin') return `${home}/Library/Application Support/Vaultroom`;
  // Flatpak points XDG_DATA_HOME into its sandbox, where a bridge started on the host would not look.
  return `${(!env.FLATPAK_ID && env.XDG_DATA_HOME) || `${home}/.local/share`}/vaultroom`;
}

/** The device folder of the vault at `realPath`, an absolute path with its symlinks resolved. */
export function deviceFolder(machine: Machine, realPath: string): string {
  const path = realPath.normalize('NFC');
  // 64-bit FNV-1a: this code also runs where there is no synchronous crypto.
  let hash = 0xcbf29ce484222325n;
  for (const character of path)
    hash = BigInt.asUintN(64, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * 0x100000001b3n);
  return `${userFolder(machine)}/${slugOf(path.split(/[\\/]/).pop() ?? '', 'vault')}-${hash.toString(36)}`;
}

/** In the device folder: its name and settings. */
export const DEVICE_FILE = 'device.json';

/** In the device folder: JSON lines, one of them `{since}`. Messages from before that time are history. */
export const JOURNAL_FILE = 'journal.jsonl';

/** In the device folder. It outlives the bridge, so that the next one keeps the port and token: check `pid` first. */
export const ADDRESS_FILE = 'bridge.json';

export const addressSchema = z.object({
  /** Absent once the bridge has shut down. */
  pid: z.number().optional(),
  port: z.number(),
  token: z.string(),
  version: z.string(),
});
export type Address = z.infer<typeof addressSchema>;

export function pageUrl({ port, token }: Address): string {
  return `http://127.0.0.1:${port}/?token=${token}`;
}

export function socketUrl({ port, token }: Address): string {
  return `ws://127.0.0.1:${port}/socket?token=${token}`;
}
