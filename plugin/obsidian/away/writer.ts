import { Platform } from 'obsidian';
import { appOf, DEVICE_NAME, deviceName } from '../../../core/device-name.ts';
import type { Host } from '../../ui/host.ts';

/** Who writes messages while there is no bridge. */
export interface Writer {
  /** In the name of each file that it writes. Nothing else writes to those. */
  name: string;
  /** The device that answers. Without one, the room's home does. */
  answerer?: string;
  person?: string;
  setPerson?: (name: string) => void;
}

export function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );
}

/** Its name is in local storage, which no sync carries to another phone. */
export function phoneWriter(host: Pick<Host, 'load' | 'save'>): Writer {
  if (!DEVICE_NAME.test(host.load('device')))
    host.save('device', deviceName(Platform.isTablet ? 'tablet' : 'phone', randomHex(3)));
  return {
    name: host.load('device'),
    person: host.load('person') || undefined,
    setPerson: (name) => host.save('person', name),
  };
}

export function desktopWriter({ name, person }: { name: string; person?: string }): Writer {
  return { name: appOf(name), answerer: name, person };
}
