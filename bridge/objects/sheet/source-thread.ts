// Where the formula thread starts when the bridge runs from source. The build's starts in bin.ts.
import { formulaEngine } from '../../../scripts/formula-engine.mjs';
import { serveFormulas } from './thread.ts';

serveFormulas(formulaEngine());
