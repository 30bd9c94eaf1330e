import { useEffect, useState } from 'preact/hooks';
import type { Devices } from '../../core/phone-protocol.ts';
import type { Session } from '../../core/protocol.ts';

/** A sync brings many events. The bridge is asked once in this time. */
const RELOAD_MS = 200;

/** Calls `listener` with what a bridge knows of devices, now and as it changes. Returns a function that ends that. */
function followDevices(session: Session, listener: (devices: Devices) => void): () => void {
  let timer: number | undefined;
  let isCurrent = true;
  const load = () => {
    timer = undefined;
    // Without it a view only lacks its hints, and `vaultroom device` names the cause.
    session.request('devices', {}).then(
      (devices) => isCurrent && listener(devices),
      () => undefined,
    );
  };
  const unsubscribe = session.subscribe(({ type }) => {
    if (type === 'room' || type === 'history') timer ??= window.setTimeout(load, RELOAD_MS);
  });
  load();
  return () => {
    isCurrent = false;
    window.clearTimeout(timer);
    unsubscribe();
  };
}

/** Undefined until it is known, and with no bridge. */
export function useDevices(session: Session | undefined): Devices | undefined {
  const [known, setKnown] = useState<{ session: Session; devices: Devices }>();
  useEffect(() => session && followDevices(session, (devices) => setKnown({ session, devices })), [session]);
  return known?.session === session ? known?.devices : undefined;
}
