import { ROOM } from '../../core/message.ts';
import type { Config } from '../access/config.ts';
import type { Spending } from '../device/spending.ts';
import type { Harness } from '../harness/harness.ts';
import type { SmallModel } from '../models/small-model.ts';
import type { Toolbox } from '../tools/toolbox.ts';

export const NO_TOOLS: Toolbox = {
  list: () => [],
  call: () => Promise.resolve({ text: 'There are no tools.', isError: true }),
};

interface Parts {
  config(): Config;
  harness(): Promise<Harness>;
  spending: Spending;
  log(what: string, error: unknown): void;
}

/** The small model as turns with no tools, which any harness can run. */
export function smallTurns(parts: Parts): SmallModel {
  return async ({ purpose, system, prompt, timeoutMs, signal }) => {
    const model = parts.config().smallModel;
    if (model === undefined) return undefined;
    const harness = await parts.harness();
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), timeoutMs);
    const { end, text, usage, failure } = await harness.run({
      model,
      conversation: purpose,
      prompt: { system, context: [], message: prompt, images: [] },
      tools: NO_TOOLS,
      signal: signal ? AbortSignal.any([signal, giveUp.signal]) : giveUp.signal,
      // Someone is held up by a decision, and there is a way on without one.
      once: purpose === 'decision',
      onProgress: () => undefined,
    });
    clearTimeout(timer);
    if (usage) parts.spending.record({ by: ROOM, purpose, model, usage });
    if (end === 'done') return text;
    if (!signal?.aborted)
      parts.log(
        `asking ${model} for a ${purpose}`,
        failure ?? (end === 'length' ? 'it reached its output limit' : `no answer in ${timeoutMs / 1000} s`),
      );
    return undefined;
  };
}
