/** In the device folder, for as long as the service is installed. The plugin reads its `version`. */
export const SERVICE_FILE = 'service.json';

export function isNewer(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) > 0;
}
