import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Wikilink } from '../../core/wikilink.ts';
import type { Connection } from './connection.ts';
import type { Suggestions } from './review/suggestions.ts';
import type { Store } from './store.ts';

/** What the components need from the program around them: Obsidian, or the page. */
export interface Host {
  connection: Store<Connection>;
  suggestions: Suggestions;
  /** Set to ask the view for the review list. The view clears it. */
  wantsReview: Store<boolean>;
  openNote(link: Wikilink, click: MouseEvent): void;
  /** Small things kept on this device, such as drafts. Empty when there is none. */
  load(key: string): string;
  /** The empty string removes the key. */
  save(key: string, value: string): void;
}

export const HostContext = createContext<Host | undefined>(undefined);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('This component needs a HostContext around it.');
  return host;
}
