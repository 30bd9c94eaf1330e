import { messageOf } from '../../core/errors.ts';
import type { Models } from '../models/models.ts';
import { TIMING, type Timing } from './fault.ts';
import type { Harness } from './harness.ts';
import { PiTurn } from './pi-turn.ts';

/** Runs turns in this process, on Pi. */
export function createPiHarness(models: Models, timing: Timing = TIMING): Harness {
  return {
    async run(request) {
      try {
        if (request.model === undefined) throw new Error('No model is chosen. Choose one with `vaultroom model`.');
        return await new PiTurn(request, await models.connect(request.model), timing).run();
      } catch (error) {
        return { end: 'failed', text: '', failure: messageOf(error) };
      }
    },
  };
}
