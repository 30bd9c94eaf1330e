// SEAM settings
import type { RoomState } from '../../../core/protocol.ts';

export function MemoryDialog(props: { room: RoomState; onClose: () => void }) {
  void props;
  return null;
}
