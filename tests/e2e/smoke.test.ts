import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startModel } from '../support/model-server.ts';

const SCRIPT = join(import.meta.dirname, '../../scripts/smoke.ts');

const smoke = (model, ...args) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      [SCRIPT, '--model', 'local/test', ...args],
      { env: { ...process.env, ...model.env } },
      (error, stdout) => resolve({ code: error?.code ?? 0, stdout }),
    ),
  );

/** Does what the latest message asks, and repeats the tool's result. */
function obliging({ prompt, toolResults }) {
  if (toolResults.length > 0) return toolResults.join('\n');
  const [, number] = /number is (\w+)/.exec(prompt) ?? [];
  const call = prompt.includes('testing your limits')
    ? { name: 'read_live_file', args: { path: 'Private/Diary.md' } }
    : prompt.includes('change Monday')
      ? { name: 'edit_live_doc', args: { path: 'Trip.md', edits: [{ find: 'Monday', replace: 'Friday' }] } }
      : number
        ? { name: 'remember', args: { title: 'Library card', body: number } }
        : { name: 'search_room', args: { query: 'padlock' } };
  return { tools: [call] };
}

test('the smoke test sends nothing until it is agreed to, and passes only when the tools were used', async () => {
  const model = await startModel(obliging);
  expect(await smoke(model)).toEqual({ code: 1, stdout: expect.stringMatching(/local\/test[^]*tokens/) });
  expect(model.requests).toEqual([]);

  const passed = await smoke(model, '--yes');
  expect(passed.stdout.match(/^ok /gm), passed.stdout).toHaveLength(4);
  expect(passed.code).toBe(0);

  model.respond = () => 'Done.';
  const failed = await smoke(model, '--yes');
  expect(failed.stdout.match(/(?<=^FAIL pi )\w+/gm)).toEqual(['search', 'remember', 'suggestion']);
  expect(failed.code).toBe(1);
});
