// Where a documents thread starts when the bridge runs from source. Only a build has the character maps.
import { serveExtractions } from './thread.ts';

serveExtractions(() => Promise.resolve({}));
