// What the person has always allowed. It is kept on the device, so that no note can grant it.
import * as z from 'zod';
import { standingPermission, type StandingPermission } from '../../core/permission-protocol.ts';
import type { Device } from './device.ts';

const PERMISSIONS_FILE = 'permissions.json';
const fileSchema = z.object({ allowed: z.array(standingPermission) });

export function readStanding(device: Device): StandingPermission[] {
  return device.readJson(PERMISSIONS_FILE, fileSchema)?.allowed ?? [];
}

export function writeStanding(device: Device, allowed: StandingPermission[]): void {
  device.writeJson(PERMISSIONS_FILE, { allowed });
}
