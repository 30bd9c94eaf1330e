// SEAM setup: narrow Parts to what you use.
import type { SETUP_REQUESTS } from '../../core/setup-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function setupHandlers(parts: Parts): Pick<Handlers, keyof typeof SETUP_REQUESTS> {
  void parts;
  return {};
}
