// Which of the open note and its selection go with the next message.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { withContext, type EditorContext } from '../../../core/context.ts';
import { sessionOf } from '../connection.ts';
import { useHost, type Host } from '../host.ts';
import { Store, useStore } from '../store.ts';
import type { OpenNote } from './writing-host.ts';

/** The bridge looks back 12 messages for an open note. After so many of the person's own, it is sent again. */
const REPEAT_AFTER = 5;

/** `unchecked`: there is no connection to ask, nor to send by. */
type Access = 'allowed' | 'closed' | 'unchecked';

export interface Chips extends EditorContext {
  access: Access;
  hasNote: boolean;
  hasSelection: boolean;
  /** The conversation has this note already. */
  isKnown: boolean;
}

const NO_EDITOR = new Store<OpenNote>(undefined);
/** By conversation: the context that was last sent, and the number of messages since. */
const sent = new Map<string, EditorContext & { since: number }>();

async function accessTo({ connection }: Host, channel: string, path: string): Promise<Access> {
  try {
    return (await sessionOf(connection).request('mayAttach', { channel, path })).allowed ? 'allowed' : 'closed';
  } catch {
    // Agents are paused, or a setting cannot be read: it is not certain what they may see.
    return connection.value.state === 'online' ? 'closed' : 'unchecked';
  }
}

export function useEditorContext(conversation: string) {
  const host = useHost();
  const context = useStore(host.writing?.context ?? NO_EDITOR);
  const connection = useStore(host.connection);
  const { path, selection = '' } = context ?? {};
  const [checked, setChecked] = useState<{ path: string; access: Access }>();
  /** What the person has chosen. It lasts while the note, or the selection, stays the same. */
  const [wants, setWants] = useState<{ note?: boolean; selection?: boolean }>({});

  useEffect(() => {
    let isCurrent = true;
    if (path !== undefined)
      void accessTo(host, conversation, path).then((access) => isCurrent && setChecked({ path, access }));
    return () => void (isCurrent = false);
  }, [path, connection]);
  useLayoutEffect(() => setWants({}), [path]);
  useLayoutEffect(() => setWants(({ note }) => ({ note })), [selection]);
  useLayoutEffect(() => {
    if (!context?.isAsked) return;
    host.writing?.context.set({ ...context, isAsked: false });
    sent.delete(conversation);
    setWants({});
  }, [context]);

  function chipsFor(path: string, access: Access): Chips {
    const last = sent.get(conversation);
    const isKnown = last?.path === path && last.since < REPEAT_AFTER;
    const byDefault = wants.note !== false;
    const isNew = last?.path !== path || last.selection !== selection;
    const hasSelection = access === 'allowed' && selection !== '' && (wants.selection ?? (byDefault && isNew));
    const hasNote = hasSelection || (access === 'allowed' && (wants.note ?? (byDefault && !isKnown)));
    return { path, selection, access, hasNote, hasSelection, isKnown };
  }

  return {
    chips:
      path !== undefined && checked?.path === path && checked.access !== 'unchecked'
        ? chipsFor(path, checked.access)
        : undefined,
    setNote: (note: boolean) => setWants(note ? { ...wants, note } : { note }),
    setSelection: (selection: boolean) => setWants({ note: selection ? undefined : wants.note, selection }),
    /** Sends the text with its context. Access is asked about again, since a setting may have changed. */
    async send(text: string, post: (text: string) => Promise<unknown>): Promise<void> {
      const chips = path === undefined ? undefined : chipsFor(path, await accessTo(host, conversation, path));
      if (chips) setChecked(chips);
      if (!chips?.hasNote) {
        await post(text);
        const last = sent.get(conversation);
        if (last) last.since++;
        return;
      }
      await post(withContext(text, { path: chips.path, selection: chips.hasSelection ? selection : '' }));
      sent.set(conversation, { path: chips.path, selection, since: 0 });
      setWants((now) => (now === wants ? {} : now));
    },
  };
}
