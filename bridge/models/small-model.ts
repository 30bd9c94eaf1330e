/** Who a call is made for, as the spending record has it. */
export type Purpose = 'decision' | 'summary';

export interface SmallRequest {
  purpose: Purpose;
  system: string;
  prompt: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** One call with no tools, for decisions and summaries. It gives undefined on any failure, and when no model is set. */
export type SmallModel = (request: SmallRequest) => Promise<string | undefined>;
