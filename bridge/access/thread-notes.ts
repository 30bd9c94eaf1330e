import type { Channel } from '../../core/notes.ts';
import { readThreadNote, threadNoteIn } from '../../core/room/thread-notes.ts';
import type { Vault } from '../vault/vault.ts';

export function threadNote(vault: Vault, channel: Channel, thread: string): string {
  return threadNoteIn({ list: (folder) => vault.list(folder), exists: (path) => !!vault.stat(path) }, channel, thread);
}

export function titleOf(vault: Vault, channel: Channel, thread: string): string {
  return readThreadNote(vault, threadNote(vault, channel, thread), thread).title;
}
