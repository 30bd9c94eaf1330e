// SEAM editor: narrow Parts to what you use.
import type { EDITOR_REQUESTS } from '../../core/editor-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function editorHandlers(parts: Parts): Pick<Handlers, keyof typeof EDITOR_REQUESTS> {
  void parts;
  return {};
}
