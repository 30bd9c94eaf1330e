import type { Documents } from '../documents/documents.ts';
import type { Memory } from '../memory/memory.ts';
import type { NoteFacts } from '../notes/note-facts.ts';
import type { Changes } from '../objects/changes.ts';
import type { Sheets } from '../objects/sheet/sheets.ts';
import type { VaultSearch } from '../search/vault-search.ts';
import type { Transcripts } from '../transcript/transcripts.ts';
import type { Catalog } from '../vault/catalog.ts';
import type { Vault } from '../vault/vault.ts';
import { arrangeWindows } from './arrange-windows.ts';
import { canvasTools } from './canvas-tools.ts';
import { dataviewQuery } from './dataview-query.ts';
import { docTools } from './doc-tools.ts';
import { listNotes } from './list-notes.ts';
import { noteLinks } from './note-links.ts';
import { readChat } from './read-chat.ts';
import { readLiveFile } from './read-live-file.ts';
import { readSkill } from './read-skill.ts';
import { recallMemory } from './recall-memory.ts';
import { remember } from './remember.ts';
import { searchRoom } from './search-room.ts';
import { sheetTools } from './sheet-tools.ts';
import { slidesTools } from './slides-tools.ts';
import { onShelf, type Tool } from './tool.ts';

interface Parts {
  vault: Vault;
  catalog: Catalog;
  facts: NoteFacts;
  transcripts: Transcripts;
  search: VaultSearch;
  documents: Documents;
  memory: Memory;
  changes: Changes;
  sheets: Sheets;
  plugins: Parameters<typeof arrangeWindows>[0]['plugins'] & Parameters<typeof dataviewQuery>[0]['plugins'];
  decide: Parameters<typeof remember>[1];
}

/** The tools that work on the vault, in the order in which models see them. */
export function vaultTools(parts: Parts): Tool[] {
  const { vault, catalog, facts, transcripts, search, documents, memory, changes, sheets, plugins, decide } = parts;
  const library = { vault, catalog, facts };
  return [
    searchRoom(search, vault),
    readChat(vault, transcripts),
    readLiveFile(vault, catalog, documents),
    listNotes(library),
    ...onShelf('backlinks and queries', [noteLinks(library), dataviewQuery({ vault, catalog, plugins })]),
    ...onShelf('sheets, CSV and formulas', sheetTools({ vault, catalog, changes, sheets })),
    ...onShelf('windows and tabs', [arrangeWindows({ vault, catalog, plugins })]),
    recallMemory(memory),
    remember(memory, decide, changes),
    readSkill(vault),
    ...docTools({ vault, catalog, changes }),
    ...onShelf('canvases', canvasTools({ vault, catalog, changes })),
    ...onShelf('slides', slidesTools({ vault, catalog, changes })),
  ];
}
