import { ShieldQuestionMark } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PermissionAnswer, PermissionRequest } from '../../../core/permission-protocol.ts';
import type { RoomState } from '../../../core/protocol.ts';
import { useHost } from '../host.ts';
import { Icon } from '../icon.tsx';
import { useInSight } from '../use-in-sight.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { agentName, placeName } from './permissions.ts';

/** A card may appear under a click that was meant for what was there before. */
const ARMING_MS = 500;

interface Props {
  request: PermissionRequest;
  room: RoomState;
  isHere: boolean;
  /** Stands after the answers. */
  children: ComponentChildren;
}

/** One request. Give it the request's id as its key. */
export function PermissionCard({ request, room, isHere, children }: Props) {
  const { id, agent, channel, title, detail, always, expires } = request;
  const { wish } = useHost();
  const send = useRequest();
  const task = useTask();
  const card = useRef<HTMLElement>(null);
  const end = useInSight();
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = window.setTimeout(() => setArmed(true), ARMING_MS);
    return () => window.clearTimeout(timer);
  }, []);

  const button = (answer: PermissionAnswer, label: string) => (
    <button
      type="button"
      class={answer === 'allow' ? 'mod-cta' : undefined}
      disabled={!isArmed}
      onClick={() => {
        // The button is about to go, and would take the focus with it.
        if (card.current?.matches(':has(:focus-visible)'))
          card.current.parentElement?.querySelector('textarea')?.focus();
        task.run(() => send('answerPermission', { id, answer }));
      }}
    >
      {label}
    </button>
  );
  const until = new Date(expires).toLocaleTimeString([], { timeStyle: 'short' });
  return (
    <section class="vr-permission" aria-label="Permission request" ref={card}>
      <div class="vr-permission-head" role="alert">
        <Icon icon={ShieldQuestionMark} />
        <span>
          {agentName(room, agent)} asks{isHere ? '' : ` in ${placeName(room, request)}`}:{' '}
          <strong dir="auto">{title}</strong>
        </span>
        {!isHere && (
          <button type="button" class="vr-small-button" onClick={() => wish.set({ conversation: channel })}>
            Open
          </button>
        )}
      </div>
      <div class="vr-permission-detail" role="group" aria-label="What will be done" tabIndex={0}>
        {detail}
        <div ref={end.ref} />
      </div>
      <p class="vr-permission-note">
        {isArmed && !end.isInSight && <strong>Scroll to read it all. </strong>}
        {always !== undefined && `“Always allow” holds on this device for: ${always}. `}
        No answer by {until} counts as no.
      </p>
      {task.error && (
        <p class="vr-permission-error" role="alert">
          {task.error}
        </p>
      )}
      <div class="vr-permission-answers">
        {button('allow', 'Allow')}
        {always !== undefined && button('always', 'Always allow')}
        {button('deny', 'Deny')}
        {children}
      </div>
    </section>
  );
}
