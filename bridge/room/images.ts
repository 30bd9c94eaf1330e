import { extname } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { parseWikilink, WIKILINK } from '../../core/wikilink.ts';
import type { Gate } from '../access/gate.ts';
import type { Prompt } from '../harness/harness.ts';
import { findReadable } from '../tools/find-file.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { outsideCode } from '../../core/code-spans.ts';

const TYPES: Partial<Record<string, string>> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

/** The vault's images that a message links or embeds, as far as the agent may read them, and a remark on each other. */
export async function imagesOf(
  text: string,
  gate: Gate,
  vault: Vault,
  catalog: Catalog,
): Promise<{ images: Prompt['images']; remarks: string[] }> {
  const prose = outsideCode(text);
  const targets = new Set([
    ...[...prose.matchAll(WIKILINK)].map(([, , inside = '']) => parseWikilink(inside).target),
    ...[...prose.matchAll(/!\[[^\]\n]{0,200}\]\(<?([^:()<>\n]{1,1000})>?\)/g)].map(([, path = '']) =>
      path.replaceAll('%20', ' '),
    ),
  ]);
  const wanted = [...targets].flatMap((target) => {
    const mimeType = TYPES[extname(target).toLowerCase()];
    return mimeType ? { target, mimeType } : [];
  });
  checkLimit('IMAGES_PER_MESSAGE', wanted.length, 'The number of images', 'Send them in several messages.');

  const images = [];
  const remarks = [];
  for (const { target, mimeType } of wanted) {
    try {
      const path = await findReadable(target, gate, vault, catalog);
      checkLimit('IMAGE_BYTES', vault.stat(path)?.size ?? 0, path, 'Ask for a smaller copy.');
      images.push({ data: vault.readBytes(path).toString('base64'), mimeType });
    } catch (error) {
      remarks.push(`You cannot see the image ${target}: ${messageOf(error)}`);
    }
  }
  return { images, remarks };
}
