// What the person at this device lets ask for turns from elsewhere. No note can grant it.
import * as z from 'zod';
import type { Device } from './device.ts';

const APPROVALS_FILE = 'approvals.json';

/** By kind, then by name. */
const approvalsSchema = z.record(z.string(), z.record(z.string(), z.boolean()));

type Kind = 'phones' | 'jobs';

/** True for what is approved, false for what is declined. The person has not been asked about the rest. */
export function approvalsOf(device: Device, kind: Kind): Map<string, boolean> {
  return new Map(Object.entries(device.readJson(APPROVALS_FILE, approvalsSchema)?.[kind] ?? {}));
}

export function setApproval(device: Device, kind: Kind, name: string, isApproved: boolean): void {
  const all = device.readJson(APPROVALS_FILE, approvalsSchema);
  device.writeJson(APPROVALS_FILE, { ...all, [kind]: { ...all?.[kind], [name]: isApproved } });
}
