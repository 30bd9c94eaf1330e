import { afterAll } from 'vitest';
import { Device } from '../../bridge/device/device.ts';
import { Documents } from '../../bridge/documents/documents.ts';
import { Vault } from '../../bridge/vault/vault.ts';
import { scratchFolder, writeFiles } from '../support/folders.ts';

const opened = [];
afterAll(() => Promise.all(opened.map((documents) => documents.close())));

/** `reopen` is the same vault after a restart. */
export function documentsOver(files = {}, bounds = {}) {
  const vault = new Vault(scratchFolder(files));
  const device = new Device(vault.folder, { VAULTROOM_HOME: scratchFolder() });
  const reopen = () => opened[opened.push(new Documents({ vault, device, bounds })) - 1];
  return { documents: reopen(), reopen, device, write: (more) => writeFiles(vault.folder, more) };
}

let shared;
let count = 0;

/** The parts of a new file with this extension and content. */
export function extract(extension, content) {
  const path = `${++count}.${extension}`;
  (shared ??= documentsOver()).write({ [path]: content });
  return shared.documents.extract(path);
}

export const textOf = async (...file) => (await extract(...file)).map(({ text }) => text).join('\n\n');
