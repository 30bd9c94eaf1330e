// Which process is this vault's bridge on this device, and where it listens.
import { ADDRESS_FILE, addressSchema, type Address } from '../../core/device-folder.ts';
import type { Device } from './device.ts';
import { backOff, lockClaims, tryLock } from './lock.ts';

const LOCK = 'locks/bridge';
const NOTICE_AFTER_MS = 3000;

/** Where the last bridge listened, running or not. */
export function lastAddress(device: Device): Address | undefined {
  return device.readDerived(ADDRESS_FILE, addressSchema);
}

export function publishAddress(device: Device, address: Address): void {
  device.writeJson(ADDRESS_FILE, address);
}

export async function runningBridge(device: Device): Promise<Address | undefined> {
  const address = lastAddress(device);
  return address?.pid !== undefined && (await lockClaims(device.path(LOCK))).includes(address.pid)
    ? address
    : undefined;
}

/**
 * Finds the running bridge, or else takes the right to write this device's transcripts and journal.
 * While a command holds that right without serving, this waits, and calls `onWait` if it takes long.
 */
export async function findOrBecomeBridge(
  device: Device,
  onWait: (pids: number[]) => void,
): Promise<{ address: Address } | { release: () => void }> {
  for (let noticeAt = Date.now() + NOTICE_AFTER_MS; ; await backOff()) {
    const address = await runningBridge(device);
    if (address) return { address };
    const release = await tryLock(device.path(LOCK));
    if (release) {
      const last = lastAddress(device);
      // A crashed bridge's id may be this process's own, as in a container.
      if (last?.pid !== undefined) publishAddress(device, { ...last, pid: undefined });
      return { release };
    }
    if (Date.now() < noticeAt) continue;
    noticeAt = Infinity;
    onWait(await lockClaims(device.path(LOCK)));
  }
}
