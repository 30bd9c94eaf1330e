// SEAM composer: narrow Parts to what you use.
import type { COMPOSER_REQUESTS } from '../../core/composer-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function composerHandlers(parts: Parts): Pick<Handlers, keyof typeof COMPOSER_REQUESTS> {
  void parts;
  return {};
}
