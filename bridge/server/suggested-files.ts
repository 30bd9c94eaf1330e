import type { RoomEvent } from '../../core/protocol.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Handlers } from './handlers.ts';

/** A change to a suggestion's file may make or end a conflict, so the views that have listed it are told to list again. */
export function followSuggestedFiles(
  handlers: Handlers,
  catalog: Catalog,
  publish: (event: RoomEvent) => void,
): Handlers {
  let listed = new Set<string>();
  catalog.onChange((path) => listed.has(path) && publish({ type: 'suggestions' }));
  return {
    ...handlers,
    async suggestions(params) {
      const result = await handlers.suggestions(params);
      listed = new Set(result.suggestions.map(({ path }) => path));
      return result;
    },
  };
}
