import type { Wikilink } from '../../../core/wikilink.ts';

/** A stretch of code. `kinds` are Prism's names for it, such as `keyword`. */
export type Token = string | { kinds: string; content: Token[] };
export type Tokenise = (code: string, language: string) => Token[];

/** What messages need from Obsidian. The page has none of it. The promises reject in words for the person. */
export interface ReadingHost {
  preview(link: Wikilink, hover: MouseEvent, anchor: HTMLElement): void;
  /** The address of the vault's image that the first fitting link target names. */
  imageUrl(targets: string[]): string | undefined;
  loadTokeniser(): Promise<Tokenise>;
  insertAtCursor(text: string): Promise<void>;
  saveAsNote(text: string, author: string): Promise<void>;
}
