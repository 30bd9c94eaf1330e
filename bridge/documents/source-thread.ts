// Where a documents thread starts when the bridge runs from source. The build's starts in bin.ts.
import { packCharacterMaps } from '../../scripts/character-maps.mjs';
import { serveExtractions } from './thread.ts';

serveExtractions(() => Promise.resolve(packCharacterMaps()));
