// The arguments and the set-up that the benchmarks beside peers share: [VAULT] [--times 1,10] [--queries 300] [--seed 1]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeNotes, makeQueries, readNotes, seeded, writeNotes } from './corpus.ts';

const SEEDED_NOTES = 6500;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    times: { type: 'string', default: '1,10' },
    queries: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
  },
});
export const random = seeded(Number(values.seed));
export const notes = positionals[0] === undefined ? makeNotes(SEEDED_NOTES, random) : readNotes(positionals[0]);
export const drawQueries = () => makeQueries(notes, Number(values.queries), random);

/** Calls `compare` for each size, with a scratch folder whose `vault` holds that many copies of the notes. */
export async function atEachSize(compare: (scratch: string, size: string) => unknown): Promise<void> {
  for (const copies of values.times.split(',').map(Number)) {
    const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
    try {
      for (let copy = 1; copy <= copies; copy++) writeNotes(join(scratch, 'vault', `Copy ${copy}`), notes);
      await compare(scratch, `${(notes.length * copies).toLocaleString('en')} notes`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}
