import * as z from 'zod';

const IMAGE_TYPES = new Map(
  Object.entries({
    avif: 'avif',
    bmp: 'bmp',
    gif: 'gif',
    jpeg: 'jpeg',
    jpg: 'jpeg',
    png: 'png',
    svg: 'svg+xml',
    webp: 'webp',
  }),
);

/** The media type of a file that Obsidian shows as an image. */
export function imageTypeOf(path: string): string | undefined {
  const subtype = IMAGE_TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
  return subtype && `image/${subtype}`;
}

export const REPLY_REQUESTS = {
  /** The vault's image that the first fitting link target names, as a `data:` URL, for a host that cannot read files. */
  image: { params: z.object({ targets: z.array(z.string()).max(4) }), result: z.object({ url: z.string() }) },
} as const;
