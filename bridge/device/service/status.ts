// How the service stands. It is read from files and locks, so it is the same under each manager and runs no program.
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { deviceFolder, type Machine } from '../../../core/device-folder.ts';
import { messageOf } from '../../../core/errors.ts';
import { SERVICE_FILE } from '../../../core/service-file.ts';
import type { ServiceStatus } from '../../../core/service-protocol.ts';
import { ifExists } from '../../vault/files.ts';
import { runningBridge } from '../address.ts';
import type { Device } from '../device.ts';
import { lockClaims } from '../lock.ts';
import { whyUnavailable } from './managers.ts';
import { CHILD_FILE, FAILURE_FILE, PROGRAM_FILE, readRecord, recordSchema, SERVICE_LOCK } from './record.ts';
import type { ServiceRecord } from './record.ts';

const AGAIN = 'Run "vaultroom service install" again, or turn the switch in Settings off and on.';

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: process.env };
}

export async function isKeeperRunning(device: Device): Promise<boolean> {
  return (await lockClaims(device.path(SERVICE_LOCK))).length > 0;
}

export async function serviceStatus(device: Device): Promise<ServiceStatus> {
  let record;
  try {
    record = readRecord(device);
  } catch (error) {
    return { installed: true, state: 'stopped', problem: `${messageOf(error)} ${AGAIN}` };
  }
  if (!record) return { installed: false, unavailable: whyUnavailable(thisMachine()) };

  const read = (name: string) => ifExists(() => fs.readFileSync(device.path(name), 'utf8'));
  const [isUp, bridge] = [await isKeeperRunning(device), await runningBridge(device)];
  const isOwn = String(bridge?.pid) === read(CHILD_FILE);
  const failure = bridge ? undefined : read(FAILURE_FILE);
  return {
    installed: true,
    state: !isUp ? 'stopped' : !bridge ? 'starting' : isOwn ? 'running' : 'waiting',
    problem:
      whatIsGone(device, record) ??
      (failure && `The bridge does not start, and is tried again every few minutes: ${failure}`) ??
      (isUp ? undefined : `The service is not running. ${AGAIN}`),
    variables: Object.keys(record.variables).sort(),
    file: record.file,
    version: record.version,
  };
}

function whatIsGone(device: Device, { vault, node, file }: ServiceRecord): string | undefined {
  if (!fs.existsSync(vault)) return vaultIsGone(vault);
  if (!fs.existsSync(node)) return `Node is no longer at ${node}. ${AGAIN}`;
  const gone = [device.path(PROGRAM_FILE), file].find((path) => !fs.existsSync(path));
  return gone && `${gone} is missing. ${AGAIN}`;
}

function vaultIsGone(vault: string): string {
  return `The vault is no longer at ${vault}, and its service waits for it. If it has moved, run "vaultroom service uninstall" with that old path as --vault.`;
}

/** Whether a service is installed for a vault that is no longer there. */
export function isStranded(vault: string): boolean {
  return !fs.existsSync(vault) && fs.existsSync(join(deviceFolder(thisMachine(), vault), SERVICE_FILE));
}

/** A moved vault has a new device folder, so this looks in the others for services that were left behind. */
export function strandedServices(device: Device): string[] {
  const parent = dirname(device.folder);
  return fs.readdirSync(parent, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory() || join(parent, entry.name) === device.folder) return [];
    const vault = device.readDerived(join('..', entry.name, SERVICE_FILE), recordSchema)?.vault;
    return vault === undefined || fs.existsSync(vault) ? [] : vaultIsGone(vault);
  });
}
