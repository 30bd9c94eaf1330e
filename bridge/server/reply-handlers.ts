// SEAM replies: narrow Parts to what you use.
import type { REPLY_REQUESTS } from '../../core/reply-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function replyHandlers(parts: Parts): Pick<Handlers, keyof typeof REPLY_REQUESTS> {
  void parts;
  return {};
}
