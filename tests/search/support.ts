import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Device } from '../../bridge/device/device.ts';
import { Documents } from '../../bridge/documents/documents.ts';
import { VaultSearch } from '../../bridge/search/vault-search.ts';
import { Catalog } from '../../bridge/vault/catalog.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import { formatMessage } from '../../core/transcript.ts';
import { scratchFolder, writeFiles } from '../support/folders.ts';

export const EVERYTHING = { maySearch: () => true };
export const DAY = 'Chat/2027-01-02 desk.md';

export const idOf = (number) => `${String(number).padStart(8, '0')}-0000`;

export function message(number, text, { kind = 'person', ...meta } = {}) {
  return formatMessage({ id: idOf(number), kind, text, meta: { by: 'me', at: '2027-01-02T14:02:11Z', ...meta } }, 'Me');
}

let clock = 1_000_000;

/** A search over `folder`, as a new process would make it. Its edits tell the catalog, as the watcher would. */
export function openSearch(
  folder,
  home = scratchFolder(),
  isTranscript = (path) => path.startsWith('Chat/'),
  parts = {},
) {
  const vault = new Vault(folder);
  const catalog = new Catalog(vault);
  const device = new Device(vault.folder, { VAULTROOM_HOME: home });
  const documents = new Documents({ vault, device });
  const search = new VaultSearch({ vault, catalog, device, documents, isTranscript, ...parts });
  onTestFinished(() => Promise.all([search.close(), documents.close()]));
  const touch = (path) => {
    // Edits come faster here than the file system's clock ticks.
    utimesSync(join(folder, path), ++clock, clock);
    catalog.refresh(path);
  };
  const find = async (query, options = {}) =>
    (await search.search(query, { limit: 10, scope: EVERYTHING, ...options })).hits;
  return {
    folder,
    home,
    device,
    documents,
    search,
    find,
    paths: async (query, options) => (await find(query, options)).map((hit) => hit.path),
    write(path, content) {
      writeFiles(folder, { [path]: content });
      touch(path);
    },
    append(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      appendFileSync(join(folder, path), content);
      touch(path);
    },
    remove(path) {
      rmSync(join(folder, path), { force: true });
      catalog.refresh(path);
    },
    rename(from, to) {
      mkdirSync(dirname(join(folder, to)), { recursive: true });
      renameSync(join(folder, from), join(folder, to));
      catalog.refresh(from);
      touch(to);
    },
    async restart() {
      await search.close();
      return openSearch(folder, home, isTranscript);
    },
  };
}

export function searchOver(files, parts) {
  return openSearch(scratchFolder(files), undefined, undefined, parts);
}
