import { basename } from 'node:path';
import type { RoomState } from '../../core/protocol.ts';
import { roomStateOf } from '../../core/room/state.ts';
import type { Config } from '../access/config.ts';
import type { Vault } from '../vault/vault.ts';

export { channelStateOf } from '../../core/room/state.ts';

export function roomState(vault: Vault, config: Config): RoomState {
  return roomStateOf(basename(vault.folder), config);
}
