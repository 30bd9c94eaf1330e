// One engine's build or restart, in a process of its own. search.ts starts it and reads the JSON that it prints.
import { readFileSync } from 'node:fs';
import { heldMegabytes, percentile, timed } from './measure.ts';
import { ENGINES } from './search-engines.ts';

const [name = '', phase, vault = '', state = '', queryFile = ''] = process.argv.slice(2);
const start = ENGINES.get(name);
if (!start) throw new Error(`There is no engine named ${name}.`);
const [first = '', ...queries] = readFileSync(queryFile, 'utf8').split('\n');

const before = heldMegabytes();
const { ms, result: engine } = await timed(async () => {
  const running = await start(vault, state, phase === 'restart');
  await running.search(first);
  return running;
});
const megabytes = engine.nativeMegabytes ?? heldMegabytes() - before;

// Each query runs once. The first third only warms up the process.
const times: number[] = [];
for (const query of phase === 'build' ? queries : []) {
  const answer = await timed(() => engine.search(query));
  if (answer.result.length === 0) throw new Error(`${name} found nothing for "${query}".`);
  times.push(answer.ms);
}
const counted = times.slice(times.length / 3);
await engine.close();
process.stdout.write(
  JSON.stringify({ ms, megabytes, p50: percentile(counted, 0.5) || 0, p95: percentile(counted, 0.95) || 0 }),
);
