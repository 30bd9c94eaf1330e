// A person's message, from when it is written until a device takes it up.
import { checkLimit } from '../limits.ts';
import { ME, type Message, type Meta } from '../message.ts';

/** Nobody is waiting for an answer to an older message. It is history, until the person asks for one. */
export const FRESH_MS = 24 * 3_600_000;

export function isFresh({ meta }: Message, now: number): boolean {
  return now - Date.parse(meta.at) < FRESH_MS;
}

/** What a person sends, ready to append. Throws when it cannot be sent. */
export function personDraft(person: string | undefined, text: string, tags: string[] = []) {
  if (text.trim() === '') throw new Error('The message is empty. Write something to send.');
  checkLimit(
    'MESSAGE_BYTES',
    new TextEncoder().encode(text).length,
    'The message',
    'Put the text in a note, and link to it.',
  );
  const meta: Pick<Meta, 'by' | 'tags'> = {
    by: person ?? ME,
    tags: tags.length > 0 ? tags.map((tag) => tag.replace(/^#/, '')) : undefined,
  };
  return { kind: 'person', name: person ?? 'Me', text, meta } as const;
}
