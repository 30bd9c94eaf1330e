import { FilePlus, RotateCw, TextCursorInput } from 'lucide';
import { useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.ts';
import { ActionButton } from './action-button.tsx';
import { Banner } from './banner.tsx';
import { CopyButton } from './copy-button.tsx';
import { useHost } from './host.ts';
import { IconButton } from './icon.tsx';

interface Props {
  text: string;
  author: string;
  /** Absent when the reply cannot be asked for again. */
  onAgain?: () => void;
}

/** What a person can do with a reply, and why that failed. */
export function ReplyActions({ text, author, onAgain }: Props) {
  const { reading } = useHost();
  const [error, setError] = useState<string>();
  const action = (work: () => Promise<void>) => ({
    run: () => work().then(() => setError(undefined)),
    onFailure: (failure: unknown) => setError(messageOf(failure)),
  });
  return (
    <>
      <span class="vr-message-actions" role="group" aria-label="Reply actions">
        <CopyButton text={text} label="Copy" />
        {reading && (
          <>
            <ActionButton
              icon={TextCursorInput}
              label="Insert at cursor"
              done="Inserted"
              {...action(() => reading.insertAtCursor(text))}
            />
            <ActionButton
              icon={FilePlus}
              label="Save as note"
              done="Saved"
              {...action(() => reading.saveAsNote(text, author))}
            />
          </>
        )}
        {onAgain && <IconButton icon={RotateCw} label="Answer again" onClick={onAgain} />}
      </span>
      {error && <Banner tone="error">{error}</Banner>}
    </>
  );
}
