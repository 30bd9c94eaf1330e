import * as z from 'zod';
import { restore } from '../../core/inert.ts';
import { baseName } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { findReadable } from './find-file.ts';
import { defineTool, offset, page, type Tool } from './tool.ts';

export function readLiveFile(vault: Vault, catalog: Catalog): Tool {
  return defineTool({
    name: 'read_live_file',
    title: 'Read a file',
    description: 'Reads a note or another text file as it is now.',
    readOnly: true,
    input: z.object({
      path: z.string().min(1).max(4096).describe('Relative to the vault. A wikilink works too'),
      offset,
    }),
    activity: ({ path }) => `Reading ${oneLine(baseName(path), 80)}`,
    async run({ path: given, offset }, { gate, turn }) {
      const path = await findReadable(given, gate, vault, catalog);
      const text = vault.readTextFile(path);
      turn?.read(path);
      return { text: page((gate.isMemory(path) ? restore(text) : text) || '[The file is empty.]', offset) };
    },
  });
}
