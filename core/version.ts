import { version } from '../manifest.json';

export const VERSION: string = version;
