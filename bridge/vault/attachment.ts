import * as fs from 'node:fs';
import { basename } from 'node:path';
import { checkUploadSize, type Upload } from '../../core/upload.ts';
import { ifExists } from './files.ts';

/** A file that the person named on the command line, ready to be sent. */
export async function openAttachment(file: string): Promise<Upload> {
  const stats = ifExists(() => fs.statSync(file));
  if (!stats?.isFile()) throw new Error(`${file} is not a file. Check the path.`);
  checkUploadSize({ name: file, size: stats.size });
  fs.accessSync(file, fs.constants.R_OK);
  const blob = await fs.openAsBlob(file);
  const read = async (from: number, to: number) =>
    Buffer.from(await blob.slice(from, to).arrayBuffer()).toString('base64');
  return { name: basename(file), size: blob.size, read };
}
