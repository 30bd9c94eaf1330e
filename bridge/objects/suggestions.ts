import { messageOf, type Problem } from '../../core/errors.ts';
import { SUGGESTIONS_FOLDER } from '../../core/layout.ts';
import { MESSAGE_ID } from '../../core/message-id.ts';
import { withoutMd } from '../../core/paths.ts';
import type { Config } from '../access/config.ts';
import type { Catalog } from '../vault/catalog.ts';
import { decodeStrictly, type Vault } from '../vault/vault.ts';
import { formatSuggestion, parseSuggestion, type Suggestion } from './suggestion-note.ts';

interface Parts {
  vault: Vault;
  catalog: Catalog;
  config(): Config;
}

/** The pending suggestions, as their notes are on disk now. A settled one's note is deleted. */
export class Suggestions {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  pathOf(id: string): string {
    return `${this.#folder()}/${id}.md`;
  }

  /** Oldest first. `problems` are the notes that cannot be read, and a sync tool's copies. */
  list(): { suggestions: Suggestion[]; problems: Problem[] } {
    const folder = this.#folder();
    const names = this.#parts.vault.list(folder).flatMap((entry) => (entry.isFile() ? entry.name : []));
    const [suggestions, problems]: [Suggestion[], Problem[]] = [[], []];
    for (const name of names.filter((one) => one.endsWith('.md')).sort()) {
      try {
        const suggestion = this.find(withoutMd(name));
        if (!suggestion) throw new Error("it is not named after a suggestion's id, and is passed over");
        suggestions.push(suggestion);
      } catch (error) {
        problems.push({ path: `${folder}/${name}`, message: messageOf(error) });
      }
    }
    return { suggestions, problems };
  }

  /** Throws when its note is damaged. */
  find(id: string): Suggestion | undefined {
    const { vault } = this.#parts;
    const path = this.pathOf(id);
    if (!MESSAGE_ID.test(id) || !vault.stat(path)) return undefined;
    try {
      return parseSuggestion(id, decodeStrictly(vault.readBytes(path)));
    } catch (error) {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }

  save(suggestion: Suggestion): void {
    const path = this.pathOf(suggestion.id);
    this.#parts.vault.replace(path, formatSuggestion(suggestion));
    this.#parts.catalog.refresh(path);
  }

  remove(id: string): void {
    this.#parts.vault.remove(this.pathOf(id));
    this.#parts.catalog.refresh(this.pathOf(id));
  }

  #folder(): string {
    return `${this.#parts.config().root}/${SUGGESTIONS_FOLDER}`;
  }
}
