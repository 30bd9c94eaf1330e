// SEAM settings: narrow Parts to what you use.
import type { MEMORY_REQUESTS } from '../../core/memory-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function memoryHandlers(parts: Parts): Pick<Handlers, keyof typeof MEMORY_REQUESTS> {
  void parts;
  return {};
}
