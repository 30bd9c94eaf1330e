// Files on their way from a composer to its channel. They go on when the person looks at another conversation.
import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { upload } from '../../core/upload.ts';
import { sessionOf } from './connection.ts';
import type { Host } from './host.ts';
import { Store } from './store.ts';

interface State {
  /** The first is being sent. */
  waiting: File[];
  /** Links to saved files, until a composer takes them into its draft. */
  links: string[];
  errors: string[];
}

const byConversation = new Map<string, Store<State>>();

export function uploadsOf(conversation: string): Store<State> {
  const store = byConversation.get(conversation) ?? new Store<State>({ waiting: [], links: [], errors: [] });
  byConversation.set(conversation, store);
  return store;
}

/** Sends files one after another. One that fails does not hold up the rest. */
export async function attach({ connection }: Host, conversation: string, files: File[]): Promise<void> {
  const store = uploadsOf(conversation);
  const change = (part: Partial<State>) => store.set({ ...store.value, ...part });
  const isRunning = store.value.waiting.length > 0;
  change({ waiting: [...store.value.waiting, ...files], errors: isRunning ? store.value.errors : [] });
  if (isRunning) return;
  for (let [file] = store.value.waiting; file; [file] = store.value.waiting) {
    try {
      const read = readerOf(file);
      const { link } = await upload(sessionOf(connection), conversation, { name: file.name, size: file.size, read });
      change({ links: [...store.value.links, link], waiting: store.value.waiting.slice(1) });
    } catch (error) {
      change({ errors: [...store.value.errors, messageOf(error)], waiting: store.value.waiting.slice(1) });
    }
  }
}

function readerOf(file: File): (from: number, to: number) => Promise<string> {
  return (from, to) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(typeof reader.result === 'string' ? (reader.result.split(',')[1] ?? '') : '');
      reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, send the files in it.`));
      // A folder may have the size 0, and then fails only when it is read itself.
      reader.readAsDataURL(file.size === 0 ? file : file.slice(from, to));
    });
}

/** Takes the files that are dropped anywhere on the conversation around `inner`. True while some are held over it. */
export function useDrop(inner: RefObject<HTMLElement | null>, onFiles: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    const zone = inner.current?.closest<HTMLElement>('.vr-main');
    const follow = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Otherwise the browser, or Obsidian, opens the file.
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') onFiles(Array.from(event.dataTransfer.files));
    };
    const types = ['dragover', 'dragleave', 'drop'] as const;
    for (const type of types) zone?.addEventListener(type, follow);
    return () => types.forEach((type) => zone?.removeEventListener(type, follow));
  }, []);
  return isOver;
}

/** The files in what is pasted. Text from a spreadsheet or a document comes with a picture of itself, and stays text. */
export function pastedFiles({ clipboardData: data }: ClipboardEvent): File[] {
  const isText = data?.types.includes('text/html') && data.getData('text/plain').trim() !== '';
  return data && !isText ? Array.from(data.files) : [];
}
