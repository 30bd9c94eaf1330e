import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that components follow. */
export class Store<Value> {
  readonly #listeners = new Set<(value: Value) => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    this.#listeners.forEach((listener) => listener(value));
  }

  /** Calls `listener` now and at each change. Returns a function that ends that. */
  follow(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    listener(this.#value);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => store.follow(setSeen), [store]);
  return store.value;
}
