import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Device } from './device.ts';

/**
 * The folder for models, and for packages too heavy to bundle. It is beside the vaults' device folders, so that every
 * copy of the bridge finds it and an upgrade keeps it.
 */
export function downloadsFolder(device: Device, env: NodeJS.ProcessEnv): string {
  return resolve(env.VAULTROOM_DOWNLOADS || join(dirname(device.folder), 'downloads'));
}

/** Throws `need`, with the command that adds the package, unless it is installed in `folder`. */
export function requirePackage(folder: string, wanted: { name: string; version: string }, need: string): void {
  if (fs.existsSync(join(folder, 'node_modules', wanted.name, 'package.json'))) return;
  const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", `'\\''`)}'`;
  const command = `npm install --ignore-scripts --save-exact --prefix ${quoted} ${wanted.name}@${wanted.version}`;
  throw new Error(`${need}. To add it, run: ${command}`);
}
