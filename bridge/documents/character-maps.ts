import { brotliDecompressSync } from 'node:zlib';

/** Adobe's CMaps, as scripts/character-maps.mjs packs them. Chinese, Japanese and Korean PDFs name them. */
export interface PackedMaps {
  /** Each file's start and end in the unpacked bytes. */
  ranges: Record<string, [number, number]>;
  brotliBase64: string;
}

/** Gives a map by its file name, or undefined when the build does not hold it. */
export type CharacterMaps = (name: string) => Promise<Uint8Array | undefined>;

/** Loads and unpacks the maps when the first is asked for. */
export function characterMaps(load: () => Promise<PackedMaps>): CharacterMaps {
  let unpacked: Promise<{ ranges: Map<string, [number, number]>; bytes: Buffer }> | undefined;
  return async (name) => {
    const { ranges, bytes } = await (unpacked ??= load().then((packed) => ({
      ranges: new Map(Object.entries(packed.ranges)),
      bytes: brotliDecompressSync(Buffer.from(packed.brotliBase64, 'base64')),
    })));
    // A UTF-16 map is its UCS-2 map with some rare characters added.
    const range = ranges.get(name.replace(/(2004)?-UTF16-/, '-UCS2-'));
    return range && new Uint8Array(bytes.subarray(...range));
  };
}
