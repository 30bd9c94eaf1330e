import { X } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Banner } from './banner.tsx';
import { IconButton } from './icon.tsx';
import { useId } from './use-id.ts';
import { useTask } from './use-task.ts';

interface Props {
  title: string;
  class?: string;
  onClose: () => void;
  /** `close` gives the focus back to where it was. */
  children: (close: () => void) => ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, class: name = '', onClose, children }: Props) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog class={`vr-dialog ${name}`} ref={dialog} aria-labelledby={id} onClose={onClose} onKeyDown={keepEscape}>
      <div class="vr-dialog-body">
        <h2 id={id}>{title}</h2>
        {children(close)}
        <IconButton icon={X} label="Close" onClick={close} />
      </div>
    </dialog>
  );
}

/** Escape closes the dialog, and must not also reach Obsidian, which would move the focus to a note. */
function keepEscape(event: KeyboardEvent): void {
  if (event.key === 'Escape') event.stopPropagation();
}

interface FormProps {
  /** The label of the button that submits. */
  action: string;
  onSubmit: () => Promise<unknown>;
  children: ComponentChildren;
}

/** Fields, their button, and the reason when it failed. */
export function Form({ action, onSubmit, children }: FormProps) {
  const task = useTask();
  const submit = (event: Event) => {
    event.preventDefault();
    task.run(onSubmit);
  };
  return (
    <form class="vr-form" onSubmit={submit}>
      {children}
      {task.error && <Banner tone="error">{task.error}</Banner>}
      <div class="vr-dialog-buttons">
        <button type="submit" class="mod-cta">
          {action}
        </button>
      </div>
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  value: string;
  suggestions?: string[];
  onInput: (value: string) => void;
}

export function TextField({ label, hint, value, suggestions, onInput }: FieldProps) {
  const id = useId();
  return (
    <div class="vr-field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        dir="auto"
        required
        autocomplete="off"
        list={suggestions && `${id}-list`}
        aria-describedby={hint && `${id}-hint`}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
