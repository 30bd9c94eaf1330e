import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Banner } from './banner.tsx';
import { useHost } from './host.ts';
import { Icon } from './icon.tsx';
import { useTask } from './use-task.ts';

/** Safari ends a composition before its Enter arrives, and marks that key only with this code. */
const IME_KEY_CODE = 229;

interface Props {
  draftKey: string;
  placeholder: string;
  /** Resolves once the message is on disk. Until then the text stays. */
  onSend: (text: string) => Promise<unknown>;
}

export function Composer({ draftKey, placeholder, onSend }: Props) {
  const host = useHost();
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(() => host.load(draftKey));
  const sending = useTask();

  useLayoutEffect(() => {
    // It takes the focus only from an element around it, which a Host focuses while the view is connecting.
    const { activeElement, body } = field.current?.ownerDocument ?? {};
    if (activeElement !== body && activeElement?.contains(field.current)) field.current?.focus();
  }, []);

  const change = (next: string) => {
    setText(next);
    host.save(draftKey, next);
  };
  const send = () => {
    if (text.trim() === '') return;
    sending.run(async () => {
      await onSend(text.trimEnd());
      // What was typed in the meantime is the next message.
      const now = field.current?.value ?? host.load(draftKey);
      if (now.startsWith(text)) change(now.slice(text.length));
    });
  };
  const onKeyDown = (key: KeyboardEvent) => {
    const { keyCode }: { keyCode: number } = key;
    if (key.key !== 'Enter' || key.shiftKey || key.isComposing || keyCode === IME_KEY_CODE) return;
    key.preventDefault();
    send();
  };

  return (
    <div class="vr-composer">
      {sending.error && <Banner tone="error">Not sent. {sending.error}</Banner>}
      <div class="vr-composer-box">
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          placeholder={placeholder}
          value={text}
          onInput={({ currentTarget }) => change(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button
          type="button"
          class="mod-cta vr-send"
          aria-label="Send"
          disabled={text.trim() === '' || sending.isBusy}
          onClick={() => {
            send();
            field.current?.focus();
          }}
        >
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
