export interface Clock {
  /** The wall clock, which may jump either way. */
  now(): number;
  /** Calls back after so much time awake. Returns a function that calls it off. */
  after(ms: number, call: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, call) {
    const timer = setTimeout(call, ms).unref();
    return () => clearTimeout(timer);
  },
};
