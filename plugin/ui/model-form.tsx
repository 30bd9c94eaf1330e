import { Dialog } from './dialog.tsx';
import { ModelChooser } from './first-run/model-chooser.tsx';

/** Chooses the vault's model. `current` is the one in use, as `<provider>/<model id>`. */
export function ModelForm({ current, onClose }: { current?: string; onClose: () => void }) {
  return (
    <Dialog title={current ? 'Change the model' : 'Add a model'} onClose={onClose}>
      {(close) => <ModelChooser current={current} onSaved={close} />}
    </Dialog>
  );
}
