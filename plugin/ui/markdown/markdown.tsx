import { useMemo, useState } from 'preact/hooks';
import { CodeBlock, renderTree } from './nodes.tsx';
import { definitionsIn, parseMarkdown, withDefinitions } from './parse.ts';
import { piecesOf, type Piece } from './pieces.ts';

/** How many characters are drawn at first, and how many more at each Show more. */
export const PAGE_CHARACTERS = 40_000;
const PAGE_PIECES = 400;

/** Text from a person, a note or a model. Nothing in it runs or loads. */
export function Markdown({ text }: { text: string }) {
  const [pages, setPages] = useState(1);
  return useMemo(() => {
    const pieces: Piece[] = [];
    let isCut = false;
    for (const piece of piecesOf(text)) {
      isCut = (pieces.at(-1)?.end ?? 0) >= pages * PAGE_CHARACTERS || pieces.length >= pages * PAGE_PIECES;
      if (isCut) break;
      pieces.push(piece);
    }
    const definitions = new Map(pieces.flatMap(({ kind, text }) => (kind === 'markdown' ? definitionsIn(text) : [])));
    return (
      <div class="vr-markdown">
        {pieces.map(({ kind, text }) => (
          <PieceView kind={kind} text={kind === 'markdown' ? withDefinitions(text, definitions) : text} />
        ))}
        {isCut && (
          <button type="button" aria-expanded={false} onClick={() => setPages(pages + 1)}>
            Show more ({(text.length - (pieces.at(-1)?.end ?? 0)).toLocaleString()} characters left)
          </button>
        )}
      </div>
    );
  }, [text, pages]);
}

function PieceView({ kind, text }: Omit<Piece, 'end'>) {
  return useMemo(() => {
    if (kind === 'code') return <CodeBlock text={text} />;
    return kind === 'plain' ? <p>{text}</p> : <>{renderTree(parseMarkdown(text))}</>;
  }, [kind, text]);
}
