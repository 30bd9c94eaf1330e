import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { RoomState } from '../../../core/protocol.ts';
import { useHost } from '../host.ts';
import { useStore } from '../store.ts';
import { PermissionCard } from './permission-card.tsx';
import { permissionsOf } from './permissions.ts';

/** The id of the conversation above the dock. */
export const OpenConversation = createContext<string | undefined>(undefined);

/** Every request that waits, wherever it was made, one at a time. Those of the open conversation come first. */
export function PermissionDock({ room }: { room: RoomState }) {
  const { requests } = useStore(permissionsOf(useHost()));
  const here = useContext(OpenConversation);
  const [chosen, setChosen] = useState<string>();
  const request =
    requests.find(({ id }) => id === chosen) ?? requests.find(({ channel }) => channel === here) ?? requests[0];
  // A newcomer never takes the place of the one that is being read.
  if (request?.id !== chosen) setChosen(request?.id);
  if (!request) return null;
  const place = requests.indexOf(request);
  return (
    <PermissionCard key={request.id} request={request} room={room} isHere={request.channel === here}>
      {requests.length > 1 && (
        <button
          type="button"
          class="vr-small-button"
          onClick={() => setChosen(requests[(place + 1) % requests.length]?.id)}
        >
          {`Next (${place + 1} of ${requests.length})`}
        </button>
      )}
    </PermissionCard>
  );
}
