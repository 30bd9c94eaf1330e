import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Device } from './device.ts';

/**
 * The folder from which a heavy package, one that is in no bundle, can be required. It is beside the vaults' device
 * folders, so every copy of the bridge finds it and an upgrade keeps it. Throws the command that adds a missing one.
 */
export function requirePackage(device: Device, wanted: { name: string; version: string }, need: string): string {
  const folder = join(dirname(device.folder), 'packages');
  if (fs.existsSync(join(folder, 'node_modules', wanted.name, 'package.json'))) return folder;
  const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", `'\\''`)}'`;
  const command = `npm install --ignore-scripts --prefix ${quoted} ${wanted.name}@${wanted.version}`;
  throw new Error(`${need}. To add it, run: ${command}`);
}
