// Starting a program is the slow part, so each test follows one through several messages.
import { expect, test } from 'vitest';
import { vaultWithHarness } from './support/harness-vault.ts';
import { processesAt } from './support/processes.ts';
import { HARNESSES } from './support/programs.ts';
import { USAGE } from './support/wire-formats.ts';
import { offered } from './support/wire-model.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PATIENTLY = { timeout: 120_000 };

test.for(Object.keys(HARNESSES))(
  '%s calls a tool, sees an image, stops, and recovers from being killed',
  async (id) => {
    const files = { 'Lamp.md': 'The lamp burns paraffin.\n', 'dot.png': Buffer.from(PIXEL, 'base64') };
    const { bridge, model, client, home } = await vaultWithHarness(id, { files });

    model.respond = (request) =>
      request.results.length > 0
        ? 'Paraffin.'
        : { calls: [{ name: offered(request, 'read_live_file'), args: { path: 'Lamp.md' } }] };
    const replies = await client.ask('What does it burn? ![[dot.png]]');
    expect(replies).toMatchObject([{ kind: 'agent', text: 'Paraffin.' }]);
    const [first, second] = model.requests;
    expect(model.requests).toHaveLength(2);
    expect(first.raw).toContain('You keep the lighthouse log.');
    expect(first.raw).toContain(HARNESSES[id].model.split('/').at(-1));
    expect(first.raw).toContain(PIXEL.slice(0, 24));
    expect(second.results.join()).toContain('The lamp burns paraffin.');
    // opencode reports only a turn's last request.
    const counted = id === 'opencode' ? 1 : 2;
    expect(replies[0].meta.usage).toMatchObject({ input: counted * USAGE.input, output: counted * USAGE.output });

    /** Posts a message whose reply begins and never ends, and waits until that has streamed to the view. */
    async function begin(text) {
      model.respond = () => ({ text, hang: true });
      const answers = client.ask('Tell me more');
      await expect.poll(() => JSON.stringify(client.events), PATIENTLY).toContain(text);
      return { answers, request: model.requests.at(-1) };
    }

    const stopped = await begin('Once upon a time');
    await client.request('stop', { channel: 'general' });
    expect((await stopped.answers)[0].text).toContain('Once upon a time');
    await stopped.request.closed;

    const killed = await begin('On a stormy night');
    for (const pid of processesAt(home)) if (pid !== bridge.pid) kill(pid);
    expect((await killed.answers).at(-1)).toMatchObject({ kind: 'notice', text: expect.stringContaining('SIGKILL') });

    model.respond = () => 'Back again.';
    expect(await client.ask('Are you there?')).toMatchObject([{ kind: 'agent', text: 'Back again.' }]);

    await bridge.kill('SIGTERM');
    await expect.poll(() => processesAt(home), PATIENTLY).toEqual([]);
  },
);

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It went with its parent.
  }
}
