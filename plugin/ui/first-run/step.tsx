import type { RoomState } from '../../../core/protocol.ts';

export interface StepProps {
  room: RoomState;
  onDone: () => void;
}

export function SkipButton({ onDone }: Pick<StepProps, 'onDone'>) {
  return (
    <button type="button" onClick={onDone}>
      Skip
    </button>
  );
}
