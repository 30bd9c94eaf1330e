import { useState } from 'preact/hooks';
import type { RoomState } from '../../core/protocol.ts';
import { Dialog } from './dialog.tsx';
import { ModelChooser } from './first-run/model-chooser.tsx';
import { answererOf } from './harnesses/answerer.ts';
import { HarnessChooser } from './harnesses/harness-chooser.tsx';

/** Chooses the vault's model, or this device's default harness. */
export function ModelForm({ room, onClose }: { room: RoomState; onClose: () => void }) {
  const [isHarness, setHarness] = useState(room.harness !== undefined);
  const other = (
    <button type="button" onClick={() => setHarness(!isHarness)}>
      {isHarness ? 'Use a provider instead' : 'Use a subscription'}
    </button>
  );
  return (
    <Dialog title={answererOf(room) ? 'Change the model' : 'Add a model'} onClose={onClose}>
      {(close) =>
        isHarness ? (
          <HarnessChooser onSaved={close}>{other}</HarnessChooser>
        ) : (
          <ModelChooser current={room.model} onSaved={close}>
            {other}
          </ModelChooser>
        )
      }
    </Dialog>
  );
}
