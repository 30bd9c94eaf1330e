// SEAM phones: narrow Parts to what you use.
import type { PHONE_REQUESTS } from '../../core/phone-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function phoneHandlers(parts: Parts): Pick<Handlers, keyof typeof PHONE_REQUESTS> {
  void parts;
  return {};
}
