import type { Usage } from '../../core/message.ts';
import type { Toolbox } from '../tools/toolbox.ts';

export interface Prompt {
  /** The agent's instructions and the room's rules. The same from turn to turn, so that providers' caches hit. */
  system: string;
  /** What surrounds the message, most dispensable part first. Parts are dropped when the model's context is too small. */
  context: string[];
  /** The message being answered. */
  message: string;
  /** `data` is base64. */
  images: { data: string; mimeType: string }[];
}

export type Progress =
  /** More of the reply. */
  | { type: 'delta'; text: string }
  /** The reply so far is now `text`: a request that had begun to stream is being made again. */
  | { type: 'rewind'; text: string }
  /** What is going on besides writing, in words for the person. */
  | { type: 'activity'; text: string };

export interface TurnRequest {
  /** For Pi, `<provider>/<model id>`. A program has its own names, and without one takes its default. */
  model?: string;
  /** The same for every turn of one agent in one conversation. */
  conversation: string;
  prompt: Prompt;
  tools: Toolbox;
  signal: AbortSignal;
  /** A request that fails is not made again. */
  once?: boolean;
  onProgress(progress: Progress): void;
}

export interface TurnOutcome {
  /** `length`: the model reached its output limit. */
  end: 'done' | 'stopped' | 'length' | 'failed';
  /** All that the agent wrote: the deltas, joined. */
  text: string;
  /** Summed over the turn's requests. Absent when none was answered. */
  usage?: Usage;
  /** With `failed`: one line for the person, with the cause and what to do. It holds no key. */
  failure?: string;
  /** With `failed`: when the provider said that it takes requests again. */
  notBefore?: number;
}

/** Runs the agent loop of one turn. It keeps nothing between turns, and reports a failure as an outcome. */
export interface Harness {
  run(request: TurnRequest): Promise<TurnOutcome>;
}
