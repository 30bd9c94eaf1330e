// One engine's build or restart, in a process of its own. search.ts starts it and reads the JSON that it prints.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { heldMegabytes, percentile, timed } from './measure.ts';
import { ENGINES } from './search-engines.ts';

const [name = '', phase, vault = '', state = '', queryFile = '', ...savedPaths] = process.argv.slice(2);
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

// From a note being saved with a new word to a search that finds it. The watcher's delay is not counted.
const saves: number[] = [];
for (const [number, path] of (phase === 'build' ? savedPaths : []).entries()) {
  const word = `saved${process.pid}x${number}`;
  const text = readFileSync(join(vault, path), 'utf8');
  writeFileSync(join(vault, path), `${text}\n\n${word}\n`);
  const answer = await timed(() => (engine.update(path), engine.search(word)));
  if (!answer.result[0]?.includes(word)) throw new Error(`${name} did not find what was saved in ${path}.`);
  saves.push(answer.ms);
  writeFileSync(join(vault, path), text);
  engine.update(path);
  await engine.search(first);
}
await engine.close();
const [p50, p95, saved] = [percentile(counted, 0.5), percentile(counted, 0.95), percentile(saves, 0.5)];
process.stdout.write(JSON.stringify({ ms, megabytes, p50: p50 || 0, p95: p95 || 0, saved: saved || 0 }));
