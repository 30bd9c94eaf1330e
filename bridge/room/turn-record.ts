import { isAbsolute } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import type { Meta, Step } from '../../core/message.ts';
import { oneLine } from '../../core/text.ts';
import type { Gate } from '../access/gate.ts';
import type { Outcome } from '../objects/changes.ts';
import type { Toolbox } from '../tools/toolbox.ts';

/** The one past the limit shows why the agent stopped calling. */
const MOST_STEPS = LIMITS.TOOL_CALLS_PER_TURN + 1;
const MOST_MEMORIES = 20;
const LONGEST = { tool: 40, text: 100, failure: 140 };

/**
 * What a turn did, for its reply's header. The transcript is synced and shared, so this holds no arguments, no results
 * and no path of this machine.
 */
export class TurnRecord {
  readonly changes: Outcome[] = [];
  readonly #steps: Step[] = [];
  readonly #recalled = new Set<string>();
  readonly #remembered = new Set<string>();
  /** The call that is being started. A tool says what it does before it first waits. */
  #starting: Step | undefined;
  #gate: Gate | undefined;

  get steps(): Step[] {
    return this.#steps.map((step) => ({ ...step }));
  }

  /** `toolbox`, with each call recorded. */
  watch(toolbox: Toolbox, gate: Gate, onFailure: () => void): Toolbox {
    this.#gate = gate;
    const call: Toolbox['call'] = async (name, args, givenUp) => {
      const title = toolbox.list().find((tool) => tool.name === name)?.title;
      const step: Step = { tool: tidy(name, LONGEST.tool), text: title ?? 'An unknown tool' };
      if (this.#steps.length < MOST_STEPS) this.#steps.push(step);
      this.#starting = step;
      const running = toolbox.call(name, args, givenUp);
      this.#starting = undefined;
      const result = await running;
      if (result.isError) {
        step.failed = this.#isDiscreet() ? '' : tidy(causeOf(result.text), LONGEST.failure);
        onFailure();
      }
      return result;
    };
    return { ...toolbox, call };
  }

  describe(activity: string): void {
    if (this.#starting && !this.#isDiscreet()) this.#starting.text = tidy(activity, LONGEST.text);
  }

  /** Keeps the memories among files that the agent was shown. */
  saw(paths: string[]): void {
    for (const path of paths) if (this.#isSharedMemory(path)) this.#recalled.add(path);
  }

  changed(outcome: Outcome): void {
    this.changes.push(outcome);
    if (this.#isSharedMemory(outcome.path)) this.#remembered.add(outcome.path);
  }

  meta(): Pick<Meta, 'files' | 'changes' | 'suggestions' | 'steps' | 'recalled' | 'remembered'> {
    const some = <Value>(values: Value[]) => (values.length > 0 ? values : undefined);
    const listed = (pick: (outcome: Outcome) => string | undefined) =>
      some([...new Set(this.changes.flatMap((outcome) => pick(outcome) ?? []))]);
    return {
      files: listed(({ path, change }) => (change && !isAbsolute(path) ? path : undefined)),
      changes: listed(({ change }) => change),
      suggestions: listed(({ suggestion }) => suggestion),
      steps: some(this.steps),
      recalled: some([...this.#recalled].filter((path) => !this.#remembered.has(path)).slice(0, MOST_MEMORIES)),
      remembered: some([...this.#remembered]),
    };
  }

  #isSharedMemory(path: string): boolean {
    return !isAbsolute(path) && this.#gate?.isMemory(path) === true;
  }

  /** Memory that is kept outside the vault stays out of it, and any query or title may come from there. */
  #isDiscreet(): boolean {
    return isAbsolute(this.#gate?.memoryFolder ?? '');
  }
}

/** An error's first sentence. The rest tells the model what to do, and may quote a note. */
function causeOf(error: string): string {
  const [sentence = ''] = error.slice(0, 1000).split(/\n|(?<=\.) (?=\p{Lu}|[a-z]+_)/u);
  return sentence;
}

/** One short line, without an absolute path, or the `::` that Dataview reads as a field. */
function tidy(text: string, length: number): string {
  return oneLine(
    text.replace(/(?<=^|[\s'"“(])(?:\/|[a-z]:[\\/]|\\\\)[^\s'"”][^'"”]*/gi, '…').replace(/::+/g, ':'),
    length,
  );
}
