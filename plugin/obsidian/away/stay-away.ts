import type { Vault } from 'obsidian';
import { messageOf } from '../../../core/errors.ts';
import type { Connection, Offline } from '../../ui/connection.ts';
import type { Store } from '../../ui/store.ts';
import { VaultSession } from './vault-session.ts';
import type { Writer } from './writer.ts';

interface Parts {
  vault: Vault;
  connection: Store<Connection>;
  writer: () => Promise<Writer> | Writer;
  refusal: string;
  /** Why there is no bridge. */
  reason: () => Offline;
  /** What to show while the vault has no room that can be read. */
  withoutRoom: (cause: string) => Offline;
  signal: AbortSignal;
}

/** Keeps `connection` online over the vault itself until `signal` aborts. Call the result when the reason changes. */
export function stayAway({ connection, reason, withoutRoom, ...parts }: Parts): () => void {
  let turn = 0;
  const show = async () => {
    const own = ++turn;
    const next = await session.request('room', {}).then(
      (room): Connection => ({ state: 'online', session, room, away: reason() }),
      (error) => withoutRoom(messageOf(error)),
    );
    const now = connection.value;
    const isSame =
      now.state === 'online' &&
      next.state === 'online' &&
      now.away === next.away &&
      JSON.stringify(now.room) === JSON.stringify(next.room);
    if (own === turn && !parts.signal.aborted && !isSame) connection.set(next);
  };
  const refresh = () => void show();
  const session = new VaultSession({ ...parts, onChange: refresh });
  session.subscribe(({ type }) => type === 'room' && refresh());
  refresh();
  return refresh;
}
