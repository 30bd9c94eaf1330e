import type { Ref } from 'preact';
import { timeOfId } from '../../core/message-id.ts';

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });

interface Props {
  id: string;
  /** The id of the message above. */
  previous: string | undefined;
  /** Set on the first unread message. */
  newRef?: Ref<HTMLElement>;
}

/** The line above a day's first message, and above the first unread one. */
export function Divider({ id, previous, newRef }: Props) {
  const date = new Date(timeOfId(id));
  const startsDay = previous === undefined || new Date(timeOfId(previous)).toDateString() !== date.toDateString();
  if (!startsDay && !newRef) return null;
  return (
    <div class="vr-divider" data-new={newRef !== undefined}>
      {startsDay && <span>{nameOfDay(date)}</span>}
      {newRef && <strong ref={newRef}>New</strong>}
    </div>
  );
}

function nameOfDay(date: Date): string {
  const day = new Date();
  if (day.toDateString() === date.toDateString()) return 'Today';
  day.setDate(day.getDate() - 1);
  return day.toDateString() === date.toDateString() ? 'Yesterday' : DAY.format(date);
}
