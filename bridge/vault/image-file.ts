import { extname } from 'node:path';
import { checkLimit } from '../../core/limits.ts';
import type { Vault } from './vault.ts';

/** The formats that models take, by how their bytes begin: a provider refuses an image whose stated type is wrong. */
const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

export function isImage(path: string): boolean {
  return /^\.(png|jpe?g|gif|webp)$/i.test(extname(path));
}

export function imageTypeOf(bytes: Buffer): string | undefined {
  const [format] = Object.entries(SIGNATURES).find(([, start]) => start.test(bytes.toString('latin1', 0, 12))) ?? [];
  return format && `image/${format}`;
}

/** An image as models and MCP take it, with `data` in base64. */
export function readImage(vault: Vault, path: string): { data: string; mimeType: string } {
  const stats = vault.stat(path);
  if (!stats?.isFile()) throw new Error(`${path} is not a file.`);
  checkLimit('IMAGE_BYTES', stats.size, path, 'Ask for a smaller copy.');
  const bytes = vault.readBytes(path);
  const mimeType = imageTypeOf(bytes);
  if (!mimeType) throw new Error(`${path} is not a PNG, JPEG, GIF or WebP image, whatever its name. Save it as one.`);
  return { data: bytes.toString('base64'), mimeType };
}
