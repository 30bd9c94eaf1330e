import type { PermissionRequest } from '../../../core/permission-protocol.ts';
import type { Result, RoomState, Session } from '../../../core/protocol.ts';
import { isSubagents } from '../../../core/room/conversations.ts';
import { bridgeOf, type Connection } from '../connection.ts';
import type { Host } from '../host.ts';
import { Store } from '../store.ts';

type Known = Result<'permissions'>;

const NONE: Known = { requests: [], allowed: [] };
const stores = new WeakMap<Host['connection'], Store<Known>>();

/** What waits for the person and what they have always allowed, kept current for as long as the host lives. */
export function permissionsOf({ connection }: Pick<Host, 'connection'>): Store<Known> {
  const store = stores.get(connection) ?? follow(connection);
  stores.set(connection, store);
  return store;
}

function follow(connection: Store<Connection>): Store<Known> {
  const store = new Store(NONE);
  let session: Session | undefined;
  let unsubscribe: (() => void) | undefined;
  const load = (from: Session) =>
    from.request('permissions', {}).then(
      (known) => from === session && store.set(known),
      // The connection shows its own loss.
      () => undefined,
    );
  connection.follow((now) => {
    const bridge = bridgeOf(now);
    if (bridge === session) return;
    unsubscribe?.();
    session = bridge;
    store.set(NONE);
    unsubscribe = bridge?.subscribe(({ type }) => type === 'permissions' && void load(bridge));
    if (bridge) void load(bridge);
  });
  return store;
}

export function agentName({ agents }: RoomState, agent: string): string {
  return agents.find(({ id }) => id === agent)?.name ?? agent;
}

/** Where a request was made, in words. */
export function placeName({ channels }: RoomState, { channel }: PermissionRequest): string {
  const [id, thread] = channel.split('/');
  const within = isSubagents({ thread }) ? 'a subagent’s thread of ' : thread ? 'a thread of ' : '';
  return `${within}#${channels.find((one) => one.id === id)?.name ?? id}`;
}
