import type { Session } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { useDevices } from './use-devices.ts';
import { useTask } from './use-task.ts';

/** Asks the person about each new phone that has written to this device. */
export function PhoneBanners({ session }: { session: Session }) {
  const asking = useDevices(session)?.phones.filter(({ state }) => state === 'asking') ?? [];
  const task = useTask();
  const decide = (name: string, approve: boolean) => task.run(() => session.request('approvePhone', { name, approve }));
  return (
    <>
      {asking.map(({ name, waiting }) => (
        <Banner key={name} tone="hint">
          <strong>{name}</strong> has sent {waiting === 1 ? 'a message' : `${waiting} messages`}. Approve it if you know
          that phone: its messages are then answered here, with this computer’s models and keys.
          <div class="vr-remedies">
            <button type="button" class="mod-cta" aria-label={`Approve ${name}`} onClick={() => decide(name, true)}>
              Approve
            </button>
            <button type="button" aria-label={`Decline ${name}`} onClick={() => decide(name, false)}>
              Decline
            </button>
          </div>
        </Banner>
      ))}
      {task.error && <Banner tone="error">{task.error}</Banner>}
    </>
  );
}
