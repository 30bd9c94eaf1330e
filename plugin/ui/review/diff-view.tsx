import { useMemo, useState } from 'preact/hooks';
import { head } from '../../../core/text.ts';
import { spelt, withoutBom, withPlainLineEnds, wordEdits } from './word-diff.ts';

/** How much is drawn at first, and with each Show more. */
const FIRST_CHARACTERS = 1500;
const MORE_CHARACTERS = 40_000;
/** How much unchanged text stays on each side of a change. */
const CONTEXT_CHARACTERS = 90;

interface Piece {
  kind: 'same' | 'del' | 'ins';
  text: string;
}

interface Props {
  /** Lines, with their ends. */
  before: string[];
  after: string[];
  above?: string[];
  below?: string[];
}

/** A change, word by word, as plain text. */
export function DiffView({ before, after, above = [], below = [] }: Props) {
  const texts = [above, before, after, below].map((lines) => lines.join(''));
  const pieces = useMemo(() => piecesOf(texts.map((text) => withoutBom(withPlainLineEnds(text)))), texts);
  const [room, setRoom] = useState(FIRST_CHARACTERS);
  let left = room;
  const shown = pieces.flatMap(({ kind, text }) => {
    // What is replaced must not crowd out what replaces it.
    const part = left > 0 ? head(text, kind === 'del' ? Math.min(left, Math.ceil(room / 2)) : left) : '';
    left -= part.length;
    return part ? { kind, text: part, isCut: part.length < text.length } : [];
  });
  const hidden = pieces.reduce((sum, { text }) => sum + text.length, 0) - (room - left);
  return (
    <>
      <div class="vr-diff">
        {shown.map(({ kind, text, isCut }) => (
          <>
            {kind === 'same' ? text : kind === 'del' ? <del>{spelt(text)}</del> : <ins>{spelt(text)}</ins>}
            {isCut && ' … '}
          </>
        ))}
      </div>
      {hidden > 0 && (
        <button
          type="button"
          class="vr-small-button"
          aria-expanded="false"
          onClick={() => setRoom(room + MORE_CHARACTERS)}
        >
          Show more ({hidden.toLocaleString()} characters)
        </button>
      )}
    </>
  );
}

function piecesOf([above = '', before = '', after = '', below = '']: string[]): Piece[] {
  const pieces: Piece[] = [];
  let same = above;
  let place = 0;
  for (const { from, to, insert } of wordEdits(before, after)) {
    same += before.slice(place, from);
    pieces.push(
      { kind: 'same', text: pieces.length === 0 ? ending(same).replace(/^\n+/, '') : shortened(same) },
      { kind: 'del', text: before.slice(from, to) },
      { kind: 'ins', text: insert },
    );
    [same, place] = ['', to];
  }
  same += before.slice(place) + below;
  return [...pieces, { kind: 'same', text: (pieces.length === 0 ? same : beginning(same)).trimEnd() }];
}

function beginning(text: string): string {
  return text.length > CONTEXT_CHARACTERS ? `${head(text, CONTEXT_CHARACTERS).replace(/\s\S{0,20}$/, '')} …` : text;
}

function ending(text: string): string {
  if (text.length <= CONTEXT_CHARACTERS) return text;
  return `… ${text.slice(-CONTEXT_CHARACTERS).replace(/^(\S{0,20}\s|[\udc00-\udfff])/, '')}`;
}

function shortened(text: string): string {
  return text.length > CONTEXT_CHARACTERS * 3 ? beginning(text) + ending(text).slice(1) : text;
}
