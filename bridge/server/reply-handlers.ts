import { checkLimit } from '../../core/limits.ts';
import { imageTypeOf, type REPLY_REQUESTS } from '../../core/reply-protocol.ts';
import type { Handlers, Parts } from './handlers.ts';

export function replyHandlers({
  vault,
  catalog,
}: Pick<Parts, 'vault' | 'catalog'>): Pick<Handlers, keyof typeof REPLY_REQUESTS> {
  return {
    async image({ targets }) {
      await catalog.ready();
      const [path = ''] = targets.flatMap((target) => catalog.resolve(target));
      const type = imageTypeOf(path);
      if (!type) throw new Error(`There is no image called ${targets.at(-1)}.`);
      checkLimit('IMAGE_BYTES', vault.stat(path)?.size ?? 0, path, 'Open it in Obsidian.');
      return { url: `data:${type};base64,${vault.readBytes(path).toString('base64')}` };
    },
  };
}
