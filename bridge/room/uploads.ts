// The files that people send to a channel. Nothing is written until a file has arrived whole.
import { UPLOADS_FOLDER } from '../../core/layout.ts';
import { randomUUID } from 'node:crypto';
import type { Channel } from '../../core/notes.ts';
import { uploadLink, uploadNames } from '../../core/upload-names.ts';
import { checkUploadSize, type UploadPiece, type UploadResult } from '../../core/upload.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';

/** How long the pieces of a file wait for the next. */
const PATIENCE_MS = 60_000;

interface Arriving {
  pieces: Buffer[];
  timer: NodeJS.Timeout;
}

/** Gives the function that takes each piece. Its caller has checked that the person may write in the channel. */
export function uploadReceiver(vault: Vault, catalog: Catalog): (channel: Channel, piece: UploadPiece) => UploadResult {
  const arriving = new Map<string, Arriving>();
  return (channel, { name, size, id, data }) => {
    checkUploadSize({ name, size });
    const earlier = id === undefined ? undefined : arriving.get(id);
    if (id !== undefined && !earlier) throw new Error(`The upload of ${name} was cut off. Send it again.`);
    clearTimeout(earlier?.timer);
    arriving.delete(id ?? '');
    const pieces = [...(earlier?.pieces ?? []), Buffer.from(data, 'base64')];
    const received = pieces.reduce((sum, { length }) => sum + length, 0);
    if (received > size) throw new Error(`${name} changed while it was being sent. Send it again.`);
    if (received < size) {
      const next = randomUUID();
      arriving.set(next, { pieces, timer: setTimeout(() => arriving.delete(next), PATIENCE_MS).unref() });
      return { id: next };
    }
    const path = save(vault, channel, name, Buffer.concat(pieces));
    catalog.refresh(path);
    return { path, link: uploadLink(path) };
  };
}

function save(vault: Vault, channel: Channel, given: string, bytes: Buffer): string {
  const folder = `${channel.folder}/${UPLOADS_FOLDER}`;
  if (vault.stat(folder)?.isDirectory() === false) throw new Error(`${folder} is a file. Rename it, to make room.`);
  const names = uploadNames(given, vault.list(vault.realPath(folder)));
  for (;;) {
    const path = `${folder}/${names.next().value}`;
    if (vault.create(path, bytes)) return vault.realPath(path);
  }
}
