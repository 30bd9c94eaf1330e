import { SuggestModal, type App } from 'obsidian';
import { fold } from '../../../core/paths.ts';

const PRESETS = [
  'Improve the writing',
  'Fix spelling and grammar',
  'Make it shorter',
  'Make it longer',
  'Make it simpler',
  'Make it more formal',
  'Turn it into a list',
];

/** Asks how to rewrite: in the person's own words, or by a preset. */
export class InstructionModal extends SuggestModal<string> {
  readonly #last: string;
  readonly #onChoose: (instruction: string) => void;

  /** `last` is offered first. */
  constructor(app: App, last: string, onChoose: (instruction: string) => void) {
    super(app);
    this.#last = last;
    this.#onChoose = onChoose;
    this.setPlaceholder('How should the selection be rewritten?');
    this.setInstructions([
      { command: '↑↓', purpose: 'to navigate' },
      { command: '↵', purpose: 'to get a suggestion' },
      { command: 'esc', purpose: 'to dismiss' },
    ]);
  }

  getSuggestions(query: string): string[] {
    const typed = query.trim();
    const known = [this.#last, ...PRESETS].filter((one) => fold(one).includes(fold(typed)));
    return [...new Set([typed, ...known])].filter((one) => one !== '');
  }

  renderSuggestion(instruction: string, element: HTMLElement): void {
    element.setText(instruction);
  }

  onChooseSuggestion(instruction: string): void {
    this.#onChoose(instruction);
  }
}
