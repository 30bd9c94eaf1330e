import { harnessName } from '../../../core/harnesses.ts';
import type { RoomState } from '../../../core/protocol.ts';

/** What answers for agents that name nothing of their own: this device's default harness, else the vault's model. */
export function answererOf({ harness, model }: RoomState): string | undefined {
  return harness === undefined ? model : harnessName(harness);
}
