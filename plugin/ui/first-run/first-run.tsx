// SEAM setup: shows the first run's steps in place of its children while they are due.
import type { ComponentChildren } from 'preact';
import type { RoomState } from '../../../core/protocol.ts';

export function FirstRun({ children }: { room: RoomState; children: ComponentChildren }) {
  return <>{children}</>;
}
