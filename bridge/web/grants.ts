// Which agents may fetch pages. It is kept on the device, so that no note can grant it.
import * as z from 'zod';
import { webGrant, type WebGrant } from '../../core/web-protocol.ts';
import type { Device } from '../device/device.ts';

const WEB_FILE = 'web.json';
const fileSchema = z.object({ agents: z.array(webGrant) });

export function readGrants(device: Device): WebGrant[] {
  return device.readJson(WEB_FILE, fileSchema)?.agents ?? [];
}

export function grantOf(device: Device, agent: string): WebGrant {
  return readGrants(device).find((one) => one.agent === agent) ?? { agent, on: false, allowed: [] };
}

export function writeGrant(device: Device, grant: WebGrant): void {
  const all = [...readGrants(device).filter(({ agent }) => agent !== grant.agent), grant];
  device.writeJson(WEB_FILE, { agents: all.filter(({ on, allowed }) => on || allowed.length > 0) });
}
