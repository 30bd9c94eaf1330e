import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useHost } from '../host.ts';
import { useStore } from '../store.ts';
import { uploadsOf } from '../uploads.ts';

/** A conversation's unsent text, kept on this device. It takes in the links of uploads as they finish. */
export function useDraft(conversation: string, field: RefObject<HTMLTextAreaElement | null>) {
  const host = useHost();
  const key = `draft:${conversation}`;
  const [text, setText] = useState(() => host.load(key));
  const read = () => field.current?.value ?? host.load(key);
  const change = (next: string) => {
    // Keys read the field before the next render.
    if (field.current && field.current.value !== next) field.current.value = next;
    setText(next);
    host.save(key, next);
  };
  const append = (links: string[]) => change(`${read()}${/\S$/.test(read()) ? ' ' : ''}${links.join(' ')} `);

  const uploads = uploadsOf(conversation);
  const { links } = useStore(uploads);
  useLayoutEffect(() => {
    const { links: ready } = uploads.value;
    if (ready.length === 0) return;
    uploads.set({ ...uploads.value, links: [] });
    append(ready);
  }, [links]);

  useLayoutEffect(() => {
    const box = field.current;
    // Older web views, as on iOS before 26, do not grow the box by themselves.
    if (!box || CSS.supports('field-sizing', 'content')) return;
    box.style.removeProperty('height');
    if (text !== '') box.style.setProperty('height', `${box.scrollHeight}px`);
  }, [text]);

  return { text, read, change, append };
}
