import { useState } from 'preact/hooks';
import type { Thread } from '../../core/channel-protocol.ts';
import { Dialog, Form, TextField } from './dialog.tsx';
import { useRequest } from './use-request.ts';

interface Props {
  thread: Thread;
  onSaved: (thread: Thread) => void;
  onClose: () => void;
}

export function ThreadTitleDialog({ thread, onSaved, onClose }: Props) {
  const request = useRequest();
  const [title, setTitle] = useState(thread.title);
  return (
    <Dialog title="Rename conversation" onClose={onClose}>
      {(close) => (
        <Form
          action="Save"
          onSubmit={async () => {
            const saved = await request('retitleThread', { channel: thread.channel, title });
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
