import { ChevronDown, ChevronRight, type IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Message } from '../../../core/message.ts';
import { oneLine } from '../../../core/text.ts';
import { Icon } from '../icon.tsx';
import { plainText } from '../plain-text.ts';

const QUOTED_CHARACTERS = 200;

interface Props {
  message: Message;
  icon: IconNode;
  label: string;
  time: string;
  /** The message in full. */
  children: ComponentChildren;
}

/** A firing and a quiet answer take one slim line, so that a frequent job does not bury the chat. */
export function isFolded({ kind, meta }: Message): boolean {
  return kind === 'schedule' || meta.quiet === true;
}

export function FoldedMessage({ message: { kind, text, meta }, icon, label, time, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="vr-folded" data-folded={kind}>
      <button type="button" class="clickable-icon" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon icon={icon} />
        <strong>{label}</strong>
        <span dir="auto">{!isOpen && oneLine(plainText(text.slice(0, QUOTED_CHARACTERS)))}</span>
        <time dateTime={meta.at}>{time}</time>
        <Icon icon={isOpen ? ChevronDown : ChevronRight} />
      </button>
      {isOpen && children}
    </div>
  );
}
