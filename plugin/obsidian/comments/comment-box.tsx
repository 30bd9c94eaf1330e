import { useRef, useState } from 'preact/hooks';
import { fold } from '../../../core/paths.ts';
import { DRAFT, type EditorComments } from './editor-comments.ts';

/** With its signature, a comment stays within what an editor reports of one. */
const COMMENT_LENGTH = 3000;
const OFFERED = 5;

interface Props {
  cardKey: string;
  comments: EditorComments;
  /** False when the words could not be added. */
  send: (text: string) => boolean;
}

/** Where a comment or a reply is written. After an `@` it offers the agents' names, and Tab takes the first. */
export function CommentBox({ cardKey, comments, send }: Props) {
  const [text, setText] = useState(comments.unsent.get(cardKey) ?? '');
  const box = useRef<HTMLTextAreaElement>(null);
  const isNew = cardKey === DRAFT;
  const begun = /(?:^|\s)@([^\s@]*)$/.exec(text)?.[1];
  const names =
    begun === undefined ? [] : comments.people.agents().filter((name) => fold(name).startsWith(fold(begun)));
  const excess = text.length - COMMENT_LENGTH;

  const write = (words: string) => {
    comments.unsent.set(cardKey, words);
    setText(words);
  };
  const complete = (name: string) => {
    write(`${text.slice(0, text.lastIndexOf('@'))}@${name} `);
    box.current?.focus();
  };
  const submit = () => {
    if (text.trim() === '' || excess > 0 || !send(text) || isNew) return;
    setText('');
    box.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === 'Tab' && !event.shiftKey && names[0]) complete(names[0]);
    else if (event.key === 'Enter') submit();
    else return;
    event.preventDefault();
  };

  return (
    <div class="vr-comment-box">
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        value={text}
        placeholder={isNew ? 'Comment, or @ to ask an agent' : 'Reply'}
        onInput={({ currentTarget }) => write(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {excess > 0 && (
        <div class="vr-comment-error" role="alert">
          A comment holds {COMMENT_LENGTH.toLocaleString()} characters. This has {excess.toLocaleString()} more.
        </div>
      )}
      {(isNew || text !== '') && (
        <div class="vr-comment-buttons">
          {names.slice(0, OFFERED).map((name) => (
            <button key={name} type="button" onClick={() => complete(name)}>
              @{name}
            </button>
          ))}
          <button type="button" class="mod-cta" disabled={text.trim() === '' || excess > 0} onClick={submit}>
            {isNew ? 'Comment' : 'Reply'}
          </button>
          {isNew && (
            <button type="button" onClick={() => comments.leave(DRAFT)}>
              Cancel
            </button>
          )}
        </div>
      )}
    </div>
  );
}
