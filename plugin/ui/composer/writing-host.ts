import type { Completion, CompletionQuestion } from '../../../core/composer-protocol.ts';
import type { EditorContext } from '../../../core/context.ts';
import type { Store } from '../store.ts';

/** `isAsked`: the person has just asked about it, so it goes along even if it did before. */
export type OpenNote = (EditorContext & { isAsked?: boolean }) | undefined;

/** What the composer has in Obsidian. The page has none of it. */
export interface WritingHost {
  /** The open note and its selection. */
  context: Store<OpenNote>;
  /** With an on-screen keyboard, which has no Shift+Enter. */
  isMobile: boolean;
  complete(question: CompletionQuestion): Promise<Completion[]>;
  completeSkill(query: string): Promise<Completion[]>;
  /** Links to the vault's files among the dragged text. */
  linksIn(dragged: string): string[];
}
