import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { NODE } from './command.ts';
import { scratchFolder } from './folders.ts';

const AGENT = fileURLToPath(new URL('relay-agent.mjs', import.meta.url));

/** A folder of shell scripts with these names. */
export function programsIn(names, script = 'exit 1', folder = scratchFolder()) {
  for (const name of names) writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

/**
 * An ACP agent whose turns `answer` scripts. It gets `{prompt, model, hasTools, pid, args}`, and gives a text or
 * `{text, call, error}`. `command` starts it, and a bridge with `env` finds it under each of `names`.
 */
export async function scriptedHarness(answer, names = []) {
  const asked = [];
  const server = createServer(async (request, response) => {
    asked.push(await json(request));
    const reply = await answer(asked.at(-1));
    response.end(JSON.stringify(typeof reply === 'string' ? { text: reply } : reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const command = [NODE, AGENT, `http://127.0.0.1:${server.address().port}`];
  const folder = programsIn(names, `exec ${command.map((word) => `'${word}'`).join(' ')} "$@"`);
  return { asked, command, folder, env: { VAULTROOM_HARNESS_PATH: folder } };
}
