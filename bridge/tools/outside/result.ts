// What a server's tool gave, as a model takes it: text, and at most one image.
import * as z from 'zod';
import { LIMITS } from '../../../core/limits.ts';
import type { ToolResult } from '../../../core/protocol.ts';
import { imageTypeOf } from '../../vault/image-file.ts';

export const callResult = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
export type CallResult = z.infer<typeof callResult>;

const text = z.string().optional().catch(undefined);
const held = z.object({ text, uri: text, mimeType: text, blob: text });
const block = held.extend({ type: z.string(), data: text, name: text, description: text, resource: held.optional() });

export function readResult({ content, structuredContent }: CallResult): Pick<ToolResult, 'text' | 'image'> {
  let image: ToolResult['image'];
  const bytes = (data = '', said = 'an unknown type') => {
    const decoded = Buffer.from(data, 'base64');
    const mimeType = imageTypeOf(decoded);
    if (!mimeType) return `[${decoded.length} bytes of ${said}, which cannot be shown.]`;
    if (decoded.length > LIMITS.IMAGE_BYTES) return '[An image past the limit IMAGE_BYTES, which is not shown.]';
    if (image) return '[A further image. Only the first is shown.]';
    image = { data: decoded.toString('base64'), mimeType };
    return '[An image.]';
  };
  const parts = (content ?? []).map((given) => {
    const part = block.safeParse(given).data;
    if (part?.type === 'text') return part.text ?? '';
    if (part?.type === 'image' || part?.type === 'audio') return bytes(part.data, part.mimeType);
    if (part?.type === 'resource_link')
      return [`Link: ${part.uri}`, part.name, part.description].filter(Boolean).join(' · ');
    if (!part?.resource) return '[Content of an unknown kind.]';
    const { uri, text, blob, mimeType } = part.resource;
    return `Resource ${uri}:\n${text ?? bytes(blob, mimeType)}`;
  });
  // Servers are asked to repeat it as text, and most do.
  const json = JSON.stringify(structuredContent ?? null);
  const squeezed = (words: string) => words.replace(/\s+/g, '');
  const values = structuredContent instanceof Object ? Object.values(structuredContent) : [];
  const isRepeated = parts.some(
    (part) => squeezed(part) === squeezed(json) || (values.length === 1 && values[0] === part),
  );
  if (json !== 'null' && !isRepeated) parts.push(json);
  return { text: parts.join('\n\n') || '[It gave nothing.]', image };
}
