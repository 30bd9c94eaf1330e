import type { ComponentChildren } from 'preact';
import { useId } from '../use-id.ts';

interface Props {
  label: string;
  hint?: string;
  /** Gets the attributes that tie the control to its label and hint. */
  children: (control: { id: string; 'aria-describedby'?: string }) => ComponentChildren;
}

export function Field({ label, hint, children }: Props) {
  const id = useId();
  return (
    <div class="vr-field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <small id={`${id}-hint`} aria-live="polite">
          {hint}
        </small>
      )}
    </div>
  );
}
