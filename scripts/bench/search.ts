// npm run bench -- search [VAULT] [--times 1,10] [--queries 300] [--seed 1]
// Measures search beside MiniSearch and SQLite FTS5, on copies of a vault's notes or on seeded ones.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { printTable } from './measure.ts';
import { ENGINES } from './search-engines.ts';
import { atEachSize, drawQueries, notes, random } from './vault-sizes.ts';

const SAVES = 101;
const runSchema = z.object({
  ms: z.number(),
  megabytes: z.number(),
  p50: z.number(),
  p95: z.number(),
  saved: z.number(),
});

const queries = drawQueries();
const savedPaths = Array.from({ length: SAVES }, () => `Copy 1/${notes[Math.floor(random() * notes.length)]?.path}`);
await atEachSize(compare);

function compare(scratch: string, size: string): void {
  const vault = join(scratch, 'vault');
  const queryFile = join(scratch, 'queries.txt');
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

  process.stdout.write(`\n${size}. FTS5's MB are its file's, text included.\n\n`);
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
