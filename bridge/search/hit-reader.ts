import { isDocument } from '../documents/documents.ts';
import { withOpenFile } from '../vault/open-file.ts';
import { isSameStamp } from '../vault/vault.ts';
import { DocumentText } from './document-text.ts';
import type { Match } from './engine/passage.ts';
import type { FileIndex } from './file-index.ts';
import { readDocumentHit, readHit, type Hit } from './hit.ts';
import type { Parts } from './indexer.ts';

/** Reads matches of one file. Undefined when the file is no longer as it was indexed. */
export function readHits(
  parts: Parts,
  index: FileIndex,
  path: string,
  matches: Match[],
  words?: string,
): Hit[] | undefined {
  const known = index.files.get(path);
  if (known?.isTranscript !== parts.isTranscript(path)) return undefined;
  try {
    return withOpenFile(parts.vault, path, (file) => {
      if (!isSameStamp(file.stamp, known)) return undefined;
      if (!isDocument(path)) {
        const hits = matches.map((match) => readHit(file, match, words));
        return hits.every((hit) => hit !== undefined) ? hits : undefined;
      }
      const extract = index.refusals.has(path) ? [] : parts.documents.cached(path);
      const text = extract && new DocumentText(extract);
      return text && matches.map((match) => readDocumentHit(text, match));
    });
  } catch {
    // Indexing the file again meets the same fault, and records it.
    return undefined;
  }
}
