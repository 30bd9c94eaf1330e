import { Device } from '../../bridge/device/device.ts';
import { createPiHarness } from '../../bridge/harness/pi.ts';
import { Models } from '../../bridge/models/models.ts';
import { scratchFolder } from '../support/folders.ts';

const QUICK = { backoffMs: 5, stallMs: 20_000, localStallMs: 20_000 };
const ECHO = {
  name: 'echo',
  title: 'Echo',
  description: 'Gives the text back.',
  readOnly: true,
  input: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

export const PIXEL = {
  mimeType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
};

/** A new device with `env`, and `turn`, which runs one turn with the tool `echo` and tells all that came of it. */
export function makeHarness(env = {}, timing = {}) {
  const device = new Device(scratchFolder(), { VAULTROOM_HOME: scratchFolder() });
  const models = new Models(device, env);
  const harness = createPiHarness(models, { ...QUICK, ...timing });

  async function turn({
    model = 'local/test',
    prompt = {},
    tool = ({ text }) => ({ text }),
    readOnly = true,
    signal = new AbortController().signal,
    onProgress = () => {},
  } = {}) {
    const [calls, progress] = [[], []];
    const outcome = await harness.run({
      model,
      conversation: 'assistant 同步',
      prompt: { system: 'Be brief.', context: [], message: 'Hello?', images: [], ...prompt },
      tools: { list: () => [{ ...ECHO, readOnly }], call: async (_name, args) => (calls.push(args), tool(args)) },
      signal,
      onProgress: (event) => (progress.push(event), onProgress(event)),
    });
    const shown = progress.reduce(
      (text, event) => ({ delta: text + event.text, rewind: event.text })[event.type] ?? text,
      '',
    );
    return { ...outcome, calls, progress, shown };
  }
  return { device, models, turn };
}

/** A model that gives these replies in order, and the last one from then on. */
export function inOrder(...replies) {
  return () => (replies.length > 1 ? replies.shift() : replies[0]);
}

export const echo = (text, more = {}) => ({ tools: [{ name: 'echo', args: { text } }], ...more });
