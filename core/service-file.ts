/** In the device folder, for as long as the service is installed. The plugin reads its `version`. */
export const SERVICE_FILE = 'service.json';
