import type { Device, DeviceSettings } from '../device/device.ts';

/** Where keys and addresses are kept. */
export type DeviceStore = Pick<Device, 'readJson' | 'writeJson' | 'settings' | 'changeSettings'>;

/** Starts as `device` is, and keeps its own changes in memory. */
export function scratchStore(device: DeviceStore): DeviceStore {
  const files = new Map<string, unknown>();
  const changed: Partial<DeviceSettings> = {};
  return {
    readJson: (name, schema) => (files.has(name) ? schema.parse(files.get(name)) : device.readJson(name, schema)),
    writeJson: (name, value) => void files.set(name, value),
    settings: () => ({ ...device.settings(), ...changed }),
    changeSettings: (changes) => void Object.assign(changed, changes),
  };
}
