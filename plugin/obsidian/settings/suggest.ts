import { AbstractInputSuggest, type App } from 'obsidian';
import { fold } from '../../../core/paths.ts';

/** Offers the choices that hold every word typed into a field. */
export class Suggest extends AbstractInputSuggest<string> {
  readonly #choices: () => string[];

  constructor(app: App, input: HTMLInputElement, choices: () => string[], onChosen: () => void = () => {}) {
    super(app, input);
    this.#choices = choices;
    this.onSelect((choice) => {
      this.setValue(choice);
      this.close();
      onChosen();
    });
  }

  protected getSuggestions(query: string): string[] {
    const words = fold(query).split(/\s+/);
    return this.#choices().filter((choice) => words.every((word) => fold(choice).includes(word)));
  }

  renderSuggestion(choice: string, element: HTMLElement): void {
    element.setText(choice);
  }
}
