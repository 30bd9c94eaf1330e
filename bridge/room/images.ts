import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { parseWikilink, WIKILINK } from '../../core/wikilink.ts';
import type { Gate } from '../access/gate.ts';
import type { Prompt } from '../harness/harness.ts';
import { findReadable } from '../tools/find-file.ts';
import type { Catalog } from '../vault/catalog.ts';
import { isImage, readImage } from '../vault/image-file.ts';
import type { Vault } from '../vault/vault.ts';
import { outsideCode } from '../../core/code-spans.ts';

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
  const wanted = [...targets].filter(isImage);
  checkLimit('IMAGES_PER_MESSAGE', wanted.length, 'The number of images', 'Send them in several messages.');

  const images = [];
  const remarks = [];
  for (const target of wanted) {
    try {
      images.push(readImage(vault, await findReadable(target, gate, vault, catalog)));
    } catch (error) {
      remarks.push(`You cannot see the image ${target}: ${messageOf(error)}`);
    }
  }
  return { images, remarks };
}
