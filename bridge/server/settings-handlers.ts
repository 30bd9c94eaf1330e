// SEAM settings: narrow Parts to what you use.
import type { SETTINGS_REQUESTS } from '../../core/settings-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function settingsHandlers(parts: Parts): Pick<Handlers, keyof typeof SETTINGS_REQUESTS> {
  void parts;
  return {};
}
