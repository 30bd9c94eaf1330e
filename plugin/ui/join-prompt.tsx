import { Lock } from 'lucide';
import { useState } from 'preact/hooks';
import type { ChannelState } from '../../core/channel-protocol.ts';
import { Form, TextField } from './dialog.tsx';
import { EmptyState } from './empty-state.tsx';
import { useRequest } from './use-request.ts';

/** What someone who is not in a channel sees in place of its messages. */
export function JoinPrompt({ channel, person }: { channel: ChannelState; person: string | undefined }) {
  const request = useRequest();
  const [name, setName] = useState('');
  const ask = async () => {
    if (person === undefined) await request('setPerson', { name });
    // With their name they may be a member already, as on a second device.
    const { channels } = await request('room', {});
    if (!channels.find(({ id }) => id === channel.id)?.isMember) await request('askToJoin', { channel: channel.id });
  };
  return (
    <EmptyState icon={Lock} title={`#${channel.name} is invite-only`}>
      <p>Its people: {channel.people.join(', ')}.</p>
      {channel.asked === 'declined' && <p>Your request was declined.</p>}
      {channel.archived ? (
        <p>It is archived.</p>
      ) : channel.asked === 'waiting' ? (
        <p>You have asked to join. Members see that once the vault has synced.</p>
      ) : (
        <Form action="Ask to join" onSubmit={ask}>
          {person === undefined && (
            <TextField
              label="Your name"
              hint="Use the same one on each of your devices."
              value={name}
              onInput={setName}
            />
          )}
        </Form>
      )}
    </EmptyState>
  );
}
