/** Of every transcript file's writer. */
export const DEVICE_NAME = /^[a-z0-9-]+$/;

/** `random` is six hex digits. */
export function deviceName(machineName: string, random: string): string {
  return `${/[a-z0-9]+(?:-[a-z0-9]+)?/.exec(machineName.toLowerCase())?.[0].slice(0, 16) ?? 'device'}-${random}`;
}

/** The name under which a desktop's plugin writes while its bridge is down, so that the two never share a file. */
export function appOf(device: string): string {
  return `${device}-app`;
}
