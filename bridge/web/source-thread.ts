// Where a web thread starts when the bridge runs from source. The build's starts in bin.ts.
import { packCharacterMaps } from '../../scripts/character-maps.mjs';
import { servePages } from './thread.ts';

servePages(() => Promise.resolve(packCharacterMaps()));
