import { useState } from 'preact/hooks';

let count = 0;

/** Preact's own ids are unique only within one root, and two views can share a document. */
export function useId(): string {
  return useState(() => `vr-${++count}`)[0];
}
