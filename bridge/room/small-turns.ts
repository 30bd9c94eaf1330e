import { labelOf, PI, type Choice } from '../../core/harnesses.ts';
import { ROOM } from '../../core/message.ts';
import type { Config } from '../access/config.ts';
import type { Spending } from '../device/spending.ts';
import type { Harnesses } from '../harness/harnesses.ts';
import type { Models } from '../models/models.ts';
import type { SmallModel } from '../models/small-model.ts';
import type { Toolbox } from '../tools/toolbox.ts';

export const NO_TOOLS: Toolbox = {
  list: () => [],
  call: () => Promise.resolve({ text: 'There are no tools.', isError: true }),
};

/** A harness that is a program may have to start first, and is slower to answer than a bare model. */
const START_MS = 20_000;

interface Parts {
  config(): Config;
  harnesses: Harnesses;
  models(): Promise<Models>;
  spending: Spending;
  log(what: string, error: unknown): void;
}

export function hasSmallModel({ routerModel, harness, model }: Config): boolean {
  return (routerModel ?? harness ?? model) !== undefined;
}

/** The router model, unless this device cannot use it and has a default harness; else what agents use by default. */
async function smallChoice(parts: Parts): Promise<Choice> {
  const { routerModel, harness, model } = parts.config();
  if (harness === undefined) return { harness: PI, model: routerModel ?? model };
  const isReady = routerModel !== undefined && (await (await parts.models()).isReady(routerModel));
  return isReady ? { harness: PI, model: routerModel } : { harness, model: undefined };
}

/** The small model as turns with no tools, which any harness can run. */
export function smallTurns(parts: Parts): SmallModel {
  return async ({ purpose, system, prompt, signal, ...request }) => {
    if (!hasSmallModel(parts.config())) return undefined;
    const choice = await smallChoice(parts);
    const model = labelOf(choice);
    const timeoutMs = request.timeoutMs + (choice.harness === PI ? 0 : START_MS);
    const harness = await parts.harnesses
      .load(choice.harness)
      .catch((error) => parts.log(`asking for a ${purpose}`, error));
    if (!harness) return undefined;
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), timeoutMs);
    const { end, text, usage, failure } = await harness.run({
      model: choice.model,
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
