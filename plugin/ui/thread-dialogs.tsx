import { useState } from 'preact/hooks';
import type { ChannelState, Thread } from '../../core/channel-protocol.ts';
import { fold } from '../../core/paths.ts';
import { Dialog, Form, TextField } from './dialog.tsx';
import { useRequest } from './use-request.ts';

const PAGE = 50;

interface TitleProps {
  channel: ChannelState;
  /** The thread to retitle. With none, one is made. */
  thread?: Thread;
  onSaved: (thread: Thread) => void;
  onClose: () => void;
}

export function ThreadTitleDialog({ channel, thread, onSaved, onClose }: TitleProps) {
  const request = useRequest();
  const [title, setTitle] = useState(thread?.title ?? '');
  const save = () =>
    request(thread ? 'retitleThread' : 'createThread', { channel: thread?.channel ?? channel.id, title });
  return (
    <Dialog title={thread ? 'Rename conversation' : 'New conversation'} onClose={onClose}>
      {(close) => (
        <Form
          action={thread ? 'Save' : 'Start'}
          onSubmit={async () => {
            const saved = await save();
            close();
            onSaved(saved.thread);
          }}
        >
          <TextField label="Title" value={title} onInput={setTitle} />
        </Form>
      )}
    </Dialog>
  );
}

interface ListProps {
  channel: ChannelState;
  threads: Thread[];
  onChoose: (thread: string) => void;
  onClose: () => void;
}

export function ThreadsDialog({ channel, threads, onChoose, onClose }: ListProps) {
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const words = fold(filter).split(/\s+/);
  const found = threads.filter(({ title }) => words.every((word) => fold(title).includes(word)));
  return (
    <Dialog title={`Conversations in #${channel.name}`} onClose={onClose}>
      {(close) => (
        <>
          <TextField label="Find by title" value={filter} onInput={setFilter} />
          <small role="status">
            {threads.length === 0
              ? 'None yet. “New conversation” starts one.'
              : `${found.length.toLocaleString()} of ${threads.length.toLocaleString()}`}
          </small>
          <ul class="vr-rows">
            {found.slice(0, limit).map(({ id, title, at }) => (
              <li key={id}>
                <button
                  type="button"
                  class="clickable-icon vr-row"
                  onClick={() => {
                    close();
                    onChoose(id);
                  }}
                >
                  <span dir="auto">{title}</span>
                  <small>{new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}</small>
                </button>
              </li>
            ))}
          </ul>
          {found.length > limit && (
            <button type="button" onClick={() => setLimit(limit + PAGE)}>
              Show more
            </button>
          )}
        </>
      )}
    </Dialog>
  );
}
