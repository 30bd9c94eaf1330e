import { labelOf, PI, type Choice } from '../../core/harnesses.ts';
import { ROOM } from '../../core/message.ts';
import type { Spending } from '../device/spending.ts';
import type { Harness } from '../harness/harness.ts';
import type { Toolbox } from '../tools/toolbox.ts';

/** A local server may have to load the model first, and a program to be downloaded. */
const SECONDS = { pi: 120, program: 900 };

/** Agents need tools, and a server that has none says so only when it is offered one. */
const ONE_TOOL: Toolbox = {
  list: () => [
    {
      name: 'ping',
      title: 'Ping',
      description: 'Does nothing. There is no need to call it.',
      readOnly: true,
      input: { type: 'object', properties: { note: { type: 'string' } } },
    },
  ],
  call: () => Promise.resolve({ text: 'Done. Now reply with OK.' }),
};

/** Runs the smallest turn there is, and gives the milliseconds that it took. Throws the cause when it fails. */
export async function testModel(
  harness: Harness,
  choice: Choice,
  spending: Spending,
  onActivity?: (text: string) => void,
): Promise<number> {
  const model = labelOf(choice);
  const seconds = choice.harness === PI ? SECONDS.pi : SECONDS.program;
  const start = performance.now();
  const { end, text, usage, failure } = await harness.run({
    model: choice.model,
    conversation: 'test',
    prompt: { system: 'This is a test of the connection.', context: [], message: 'Reply with OK.', images: [] },
    tools: ONE_TOOL,
    signal: AbortSignal.timeout(seconds * 1000),
    once: true,
    onProgress: ({ type, text }) => type === 'activity' && onActivity?.(text),
  });
  if (usage) spending.record({ by: ROOM, purpose: 'test', model, usage });
  if (end === 'failed') throw new Error(failure);
  if (text.trim() === '') {
    const cause = end === 'stopped' ? `gave no answer in ${seconds} seconds` : 'answered with no text';
    throw new Error(`${model} ${cause}. Try again, or choose another model.`);
  }
  return Math.round(performance.now() - start);
}
