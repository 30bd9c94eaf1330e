import { WidgetType } from '@codemirror/view';
import { findComments, parseSigned } from '../../../core/comments.ts';
import { head } from '../../../core/text.ts';
import { spelt } from '../../ui/review/word-diff.ts';
import type { PlacedPart } from './placed-parts.ts';

export type Verdict = 'accept' | 'reject';

/** An editor draws all of a widget, however little of it is in view. */
const SHOWN_CHARACTERS = 20_000;

/** Words that a suggestion would add. They are drawn as text, and are no part of the note. */
export class Insertion extends WidgetType {
  readonly text: string;

  constructor(inserted: string) {
    super();
    const text = asRemark(inserted) ?? inserted;
    const shown = head(text, SHOWN_CHARACTERS);
    const rest = text.length - shown.length;
    this.text = spelt(shown) + (rest > 0 ? ` … and ${rest.toLocaleString()} more characters, shown on its card` : '');
  }

  override eq(other: Insertion): boolean {
    return other.text === this.text;
  }

  override get lineBreaks(): number {
    return this.text.split('\n').length - 1;
  }

  toDOM(): HTMLElement {
    return createEl('ins', { cls: 'vr-mark-ins', text: this.text });
  }
}

/** An agent's comment, where that is all that would be added, without its marks. */
function asRemark(inserted: string): string | undefined {
  const [comment] = findComments(inserted);
  const signed = comment && comment.end - comment.start === inserted.trim().length && parseSigned(comment.text);
  if (!signed || signed.isPerson) return undefined;
  return ` ${signed.author} ${signed.act === 'on' ? 'comments' : signed.act}${signed.text && `: ${signed.text}`}`;
}

export class Buttons extends WidgetType {
  readonly part: PlacedPart;
  readonly #review: (verdict: Verdict) => void;

  constructor(part: PlacedPart, review: (verdict: Verdict) => void) {
    super();
    this.part = part;
    this.#review = review;
  }

  override eq({ part }: Buttons): boolean {
    return part.id === this.part.id && part.key === this.part.key;
  }

  toDOM(): HTMLElement {
    const buttons = createSpan({ cls: 'vr-mark-buttons', title: this.part.why });
    const add = (text: string, verdict: Verdict) =>
      buttons.createEl('button', { text, type: 'button' }).addEventListener('click', ({ detail }) => {
        // After the first half of a double click, another part's button may be here.
        if (detail < 2) this.#review(verdict);
      });
    add('Accept', 'accept');
    add('Reject', 'reject');
    // The cursor stays where the person is writing.
    buttons.addEventListener('mousedown', (event) => event.preventDefault());
    return buttons;
  }
}
