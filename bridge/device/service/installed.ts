import { existsSync } from 'node:fs';
import { SERVICE_FILE } from '../../../core/service-file.ts';
import type { Device } from '../device.ts';

/** Whether this vault's bridge is set to start at login. It costs one look at a file. */
export function isServiceInstalled(device: Device): boolean {
  return existsSync(device.path(SERVICE_FILE));
}
