import type { Plugin } from 'obsidian';
import type { RoomEvent, Session } from '../../../core/protocol.ts';
import type { Connection } from '../../ui/connection.ts';
import type { Host } from '../../ui/host.ts';

interface Listeners {
  onEvent?: (event: RoomEvent) => void;
  /** A bridge came or went. */
  onChange?: () => void;
}

export function bridgeOf(connection: Connection): Session | undefined {
  return connection.state === 'online' && !connection.away ? connection.session : undefined;
}

/** Hears whichever bridge is connected, until the plugin unloads. */
export function hearBridge(plugin: Plugin, host: Host, { onEvent, onChange }: Listeners): void {
  let session: Session | undefined;
  let unsubscribe: (() => void) | undefined;
  plugin.register(() => unsubscribe?.());
  plugin.register(
    host.connection.follow((now) => {
      if (bridgeOf(now) === session) return;
      unsubscribe?.();
      session = bridgeOf(now);
      unsubscribe = onEvent && session?.subscribe(onEvent);
      onChange?.();
    }),
  );
}
