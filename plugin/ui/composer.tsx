import { ArrowUp, Plus } from 'lucide';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Banner } from './banner.tsx';
import { useHost } from './host.ts';
import { Icon, IconButton } from './icon.tsx';
import { useStore } from './store.ts';
import { attach, pastedFiles, uploadsOf, useDrop } from './uploads.ts';
import { useTask } from './use-task.ts';

/** Safari ends a composition before its Enter arrives, and marks that key only with this code. */
const IME_KEY_CODE = 229;

interface Props {
  /** Its id. */
  conversation: string;
  placeholder: string;
  /** Resolves once the message is on disk. Until then the text stays. */
  onSend: (text: string) => Promise<unknown>;
}

export function Composer({ conversation, placeholder, onSend }: Props) {
  const host = useHost();
  const draftKey = `draft:${conversation}`;
  const picker = useRef<HTMLInputElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(() => host.load(draftKey));
  const sending = useTask();
  const uploads = uploadsOf(conversation);
  const { waiting, links, errors } = useStore(uploads);
  const add = (files: File[]) => {
    void attach(host, conversation, files);
    field.current?.focus();
  };
  const isDropping = useDrop(field, add);

  useLayoutEffect(() => {
    // It takes the focus only from an element around it, which a Host focuses while the view is connecting.
    const { activeElement, body } = field.current?.ownerDocument ?? {};
    if (activeElement !== body && activeElement?.contains(field.current)) field.current?.focus();
  }, []);

  const change = (next: string) => {
    setText(next);
    host.save(draftKey, next);
  };
  useLayoutEffect(() => {
    const { links: ready } = uploads.value;
    if (ready.length === 0) return;
    uploads.set({ ...uploads.value, links: [] });
    change(`${text}${/\S$/.test(text) ? ' ' : ''}${ready.join(' ')} `);
  }, [links]);

  const canSend = text.trim() !== '' && waiting.length === 0;
  const send = () => {
    if (!canSend) return;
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
      {errors.length > 0 && (
        <Banner tone="error" action={{ label: 'Dismiss', run: () => uploads.set({ ...uploads.value, errors: [] }) }}>
          Not uploaded. {errors.join(' ')}
        </Banner>
      )}
      {waiting[0] && (
        <Banner tone="busy">
          Uploading {waiting[0].name}
          {waiting.length > 1 && ` and ${waiting.length - 1} more`}…
        </Banner>
      )}
      <div class="vr-composer-box" data-dropping={isDropping}>
        <IconButton icon={Plus} label="Attach files" onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            add(Array.from(currentTarget.files ?? []));
            currentTarget.value = '';
          }}
        />
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          placeholder={isDropping ? 'Drop to attach' : placeholder}
          value={text}
          onInput={({ currentTarget }) => change(currentTarget.value)}
          onKeyDown={onKeyDown}
          onPaste={(paste) => {
            const files = pastedFiles(paste);
            if (files.length === 0) return;
            paste.preventDefault();
            add(files);
          }}
        />
        <button
          type="button"
          class="mod-cta vr-send"
          aria-label="Send"
          disabled={!canSend || sending.isBusy}
          onClick={() => {
            send();
            field.current?.focus();
          }}
        >
          <Icon icon={ArrowUp} />
        </button>
      </div>
    </div>
  );
}
