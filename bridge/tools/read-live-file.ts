import * as z from 'zod';
import { restore } from '../../core/inert.ts';
import { baseName } from '../../core/paths.ts';
import type { ToolResult } from '../../core/protocol.ts';
import { oneLine } from '../../core/text.ts';
import { parseWikilink } from '../../core/wikilink.ts';
import { type Documents, isDocument } from '../documents/documents.ts';
import type { Catalog } from '../vault/catalog.ts';
import { isImage, readImage } from '../vault/image-file.ts';
import type { Vault } from '../vault/vault.ts';
import { type Place, showDocument } from './document-text.ts';
import { findReadable } from './find-file.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

export function readLiveFile(vault: Vault, catalog: Catalog, documents: Documents): Tool {
  async function read(path: string, place: Place): Promise<ToolResult> {
    if (isDocument(path)) {
      const parts = place.page ? documents.extractPage(path, place.page) : documents.extract(path, { urgent: true });
      return { text: showDocument(path, await parts, place) };
    }
    if (isImage(path)) return { text: `[The image ${path}]`, image: readImage(vault, path) };
    return { text: vault.readTextFile(path) };
  }

  return defineTool({
    name: 'read_live_file',
    title: 'Read a file',
    description: 'Reads a note, text file, PDF, .xlsx, .docx, canvas or image as it is now.',
    readOnly: true,
    input: z.object({
      path: z.string().min(1).max(4096).describe('Or a wikilink'),
      page: z.int().min(0).max(1e6).optional().describe('One page of a PDF, from 1'),
      sheet: z.string().optional().describe('One sheet of an .xlsx'),
      offset,
    }),
    activity: ({ path }) => `Reading ${oneLine(baseName(path), 80)}`,
    async run({ path: given, offset, ...place }, { gate, turn }) {
      const path = await findReadable(given, gate, vault, catalog);
      // Models fill optional arguments with 0 and "".
      const { text, image } = await read(path, {
        page: place.page || linkedPage(given),
        sheet: place.sheet || undefined,
      });
      turn?.read(path);
      return { text: page((gate.isMemory(path) ? restore(text) : text) || '[The file is empty.]', offset), image };
    },
  });
}

/** The page in a link such as `[[Report.pdf#page=3]]`, which is how a hit names one. */
function linkedPage(given: string): number | undefined {
  return Number(/^page=(\d+)/.exec(parseWikilink(given).anchor ?? '')?.[1]) || undefined;
}
