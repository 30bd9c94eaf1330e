// Sending a file to a channel. It goes in pieces, since a frame of the socket is far smaller than an upload may be.
import * as z from 'zod';
import { checkLimit } from './limits.ts';

const PIECE_BYTES = 3_000_000;

const params = z.object({
  channel: z.string().optional(),
  name: z.string().max(4096),
  /** Of the whole file, in bytes. */
  size: z.int().min(0),
  /** From the result of the piece before. */
  id: z.string().optional(),
  /** Base64. */
  data: z.string(),
});
const saved = z.object({ path: z.string(), link: z.string() });
const result = z.union([saved, z.object({ id: z.string() })]);

export type UploadPiece = z.infer<typeof params>;
export type UploadResult = z.infer<typeof result>;

export const UPLOAD_REQUESTS = {
  /** One piece of a file. With the last, the file is saved among the channel's uploads. */
  upload: { params, result },
} as const;

export interface Upload {
  name: string;
  size: number;
  /** These bytes, in base64. */
  read(from: number, to: number): Promise<string>;
}

export function checkUploadSize({ name, size }: { name: string; size: number }): void {
  checkLimit('UPLOAD_BYTES', size, name, 'Send a smaller file.');
}

export async function upload(
  session: { request(method: 'upload', piece: UploadPiece): Promise<UploadResult> },
  channel: string | undefined,
  file: Upload,
): Promise<z.infer<typeof saved>> {
  checkUploadSize(file);
  const { name, size } = file;
  let id: string | undefined;
  for (let from = 0; from === 0 || from < size; from += PIECE_BYTES) {
    const data = await file.read(from, from + PIECE_BYTES);
    const answer = await session.request('upload', { channel, name, size, id, data });
    if ('path' in answer) return answer;
    id = answer.id;
  }
  throw new Error(`${name} changed while it was being sent. Send it again.`);
}
