// SEAM navigation: narrow Parts to what you use.
import type { NAVIGATION_REQUESTS } from '../../core/navigation-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function navigationHandlers(parts: Parts): Pick<Handlers, keyof typeof NAVIGATION_REQUESTS> {
  void parts;
  return {};
}
