import { Clock } from 'lucide';
import type { ComponentChildren } from 'preact';
import { bridgeOf } from './connection.ts';
import { useHost } from './host.ts';
import { Icon } from './icon.tsx';
import { useStore } from './store.ts';
import { useDevices } from './use-devices.ts';

/** Beside a person's message that has no answer: the device that it waits for, or else the button that asks now. */
export function Unanswered({ waitsFor, children }: { waitsFor?: string; children: ComponentChildren }) {
  const bridge = bridgeOf(useStore(useHost().connection));
  const devices = useDevices(waitsFor === undefined ? undefined : bridge);
  // Only the device that is named, or one that has taken over as home, may offer to answer: two would both do it.
  const isOurs = devices !== undefined && (devices.name === waitsFor || devices.name === devices.home);
  if (waitsFor === undefined || isOurs) return bridge ? <span class="vr-unanswered">{children}</span> : null;
  return (
    <span class="vr-waiting">
      <Icon icon={Clock} />
      Waiting for {waitsFor}
    </span>
  );
}
