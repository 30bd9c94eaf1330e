import { LIMITS } from '../../../core/limits.ts';
import { BoundedThread, type Bounds } from '../../documents/bounded-thread.ts';
import type { Place } from './address.ts';
import type { Value } from './entry.ts';
import type { DecimalMark } from './number.ts';

export interface Job {
  entries: string[][];
  mark: DecimalMark;
  zone: string;
}

/** A formula's cell, or an empty one that a formula's array fills. */
export interface Computed extends Place {
  value: Value;
  /** As the engine spells it: the functions that it knows are in capitals. */
  formula?: string;
  array?: { width: number; height: number };
}

export type Reply = { cells: Computed[] } | { failure: string };

const LIMIT_NAMES = { seconds: 'FORMULA_SECONDS', bytes: 'FORMULA_MEMORY_BYTES' } as const;
const FAILED = 'The formulas were not computed.';

/** A thread that computes one sheet at a time. */
export class Engine extends BoundedThread<Job, Reply> {
  constructor({ seconds = LIMITS.FORMULA_SECONDS, bytes = LIMITS.FORMULA_MEMORY_BYTES }: Partial<Bounds> = {}) {
    super('formulas', import.meta.url, { seconds, bytes });
  }

  compute(entries: string[][], mark: DecimalMark): Promise<Computed[]> {
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    return this.inTurn(async () => {
      const reply = await this.ask({ entries, mark, zone }, (cause, detail) =>
        cause === 'end' || cause === 'error'
          ? `${FAILED} ${detail}`
          : `${FAILED} They went past the limit ${LIMIT_NAMES[cause]}. Use smaller ranges.`,
      );
      if ('cells' in reply) return reply.cells;
      // After a trap, the engine's memory cannot be trusted.
      await this.stop();
      throw new Error(`${FAILED} ${reply.failure}`);
    });
  }
}
