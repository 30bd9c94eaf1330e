import { Check, FileText, Lock, Plus, TextQuote, X, type IconNode } from 'lucide';
import { baseName, withoutMd } from '../../../core/paths.ts';
import { head, oneLine } from '../../../core/text.ts';
import { Icon } from '../icon.tsx';
import type { Chips } from './use-context.ts';

interface Props {
  chips: Chips;
  setNote: (isOn: boolean) => void;
  setSelection: (isOn: boolean) => void;
}

export function ContextChips({ chips, setNote, setSelection }: Props) {
  const { path, selection, access, hasNote, hasSelection, isKnown } = chips;
  const name = withoutMd(baseName(path));
  if (access === 'closed')
    return (
      <div class="vr-chips">
        <small>
          <Icon icon={Lock} /> <span>Not attached: agents here may not read {name}.</span>
        </small>
      </div>
    );
  return (
    <div class="vr-chips">
      <Chip icon={isKnown && !hasNote ? Check : FileText} text={name} what="open note" isOn={hasNote} set={setNote} />
      {selection !== '' && (
        <Chip
          icon={TextQuote}
          text={oneLine(head(selection, 400), 60)}
          what="selection"
          isOn={hasSelection}
          set={setSelection}
        />
      )}
    </div>
  );
}

interface ChipProps {
  icon: IconNode;
  text: string;
  what: string;
  isOn: boolean;
  set: (isOn: boolean) => void;
}

function Chip({ icon, text, what, isOn, set }: ChipProps) {
  return (
    <button
      type="button"
      class="vr-chip"
      data-on={isOn}
      aria-label={`${isOn ? 'Remove' : 'Attach'} the ${what}: ${text}`}
      onClick={() => set(!isOn)}
    >
      <Icon icon={icon} />
      <span dir="auto">{text}</span>
      <Icon icon={isOn ? X : Plus} />
    </button>
  );
}
