// node scripts/bench/search.ts [VAULT] [--times 1,10] [--queries 300] [--seed 1]
// Measures search beside MiniSearch and SQLite FTS5, on copies of a vault's notes or on seeded ones.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { makeNotes, makeQueries, readNotes, seeded, writeNotes } from './corpus.ts';
import { printTable } from './measure.ts';
import { ENGINES } from './search-engines.ts';

const SEEDED_NOTES = 6500;
const SAVES = 101;
const runSchema = z.object({
  ms: z.number(),
  megabytes: z.number(),
  p50: z.number(),
  p95: z.number(),
  saved: z.number(),
});

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    times: { type: 'string', default: '1,10' },
    queries: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
  },
});
const random = seeded(Number(values.seed));
const notes = positionals[0] === undefined ? makeNotes(SEEDED_NOTES, random) : readNotes(positionals[0]);
const queries = makeQueries(notes, Number(values.queries), random);
const savedPaths = Array.from({ length: SAVES }, () => `Copy 1/${notes[Math.floor(random() * notes.length)]?.path}`);

for (const copies of values.times.split(',').map(Number)) {
  const scratch = mkdtempSync(join(tmpdir(), 'vaultroom-bench-'));
  try {
    compare(scratch, copies);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function compare(scratch: string, copies: number): void {
  const vault = join(scratch, 'vault');
  const queryFile = join(scratch, 'queries.txt');
  for (let copy = 1; copy <= copies; copy++) writeNotes(join(vault, `Copy ${copy}`), notes);
  writeFileSync(queryFile, queries.join('\n'));

  const run = (name: string, phase: string) => {
    const args = ['--no-warnings', join(import.meta.dirname, 'search-run.ts'), name, phase, vault, scratch, queryFile];
    return runSchema.parse(JSON.parse(execFileSync(process.execPath, [...args, ...savedPaths], { encoding: 'utf8' })));
  };
  const results = [...ENGINES.keys()].map((name) => {
    const { ms, megabytes, p50, p95, saved } = run(name, 'build');
    return { name, figures: [ms, megabytes, p50, p95, run(name, 'restart').ms, saved] };
  });
  const [ours, ...peers] = results;
  const ratios = peers.map(({ name, figures }) => [
    `${name} ÷ Vaultroom`,
    ...figures.map((figure, column) => figure / (ours?.figures[column] ?? NaN)),
  ]);

  process.stdout.write(
    `\n${(notes.length * copies).toLocaleString('en')} notes. FTS5's MB are its file's, text included.\n\n`,
  );
  printTable([
    [
      'Engine',
      'Cold build, ms',
      'Held, MB',
      'Query p50, ms',
      'Query p95, ms',
      'Restart to first answer, ms',
      'Saved to found, ms',
    ],
    ...results.map(({ name, figures }) => [name, ...figures]),
    ...ratios,
  ]);
}
