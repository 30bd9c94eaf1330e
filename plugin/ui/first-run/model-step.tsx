import { KeyRound, Server, SquareTerminal, type IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { harnessName } from '../../../core/harnesses.ts';
import type { RoomState } from '../../../core/protocol.ts';
import { HarnessChooser } from '../harnesses/harness-chooser.tsx';
import { Icon } from '../icon.tsx';
import { ModelChooser } from './model-chooser.tsx';
import { draftOf, LOCAL } from './model-draft.ts';
import { SkipButton, type StepProps } from './step.tsx';
import { useId } from '../use-id.ts';

/** A way to get answers. */
interface Way {
  name: string;
  detail: string;
  icon: IconNode;
  /** Whether the room's answers come this way now. */
  has: (room: RoomState) => boolean;
  form: (props: StepProps) => ComponentChildren;
}

const chooser =
  (only: 'local' | 'hosted') =>
  ({ room, onDone }: StepProps) => (
    <ModelChooser key={only} only={only} current={room.model} mustPass onSaved={onDone}>
      <SkipButton onDone={onDone} />
    </ModelChooser>
  );

const WAYS: Way[] = [
  {
    name: 'A provider’s key',
    detail: 'Anthropic, OpenAI, Google, OpenRouter and others. They charge for use.',
    icon: KeyRound,
    has: ({ model, harness }) => !harness && !!model && draftOf(model).provider !== LOCAL,
    form: chooser('hosted'),
  },
  {
    name: 'A local server',
    detail: 'Ollama, LM Studio, llama.cpp, or any other that is OpenAI-compatible.',
    icon: Server,
    has: ({ model, harness }) => !harness && !!model && draftOf(model).provider === LOCAL,
    form: chooser('local'),
  },
  {
    name: 'A subscription',
    detail: 'Claude Code, Codex, Gemini CLI or opencode, if you have one installed.',
    icon: SquareTerminal,
    has: ({ harness }) => harness !== undefined,
    form: ({ onDone }) => (
      <HarnessChooser onSaved={onDone}>
        <SkipButton onDone={onDone} />
      </HarnessChooser>
    ),
  },
];

export function ModelStep(props: StepProps) {
  const { model, harness } = props.room;
  const group = useId();
  const [chosen, setChosen] = useState(WAYS.find((way) => way.has(props.room)));
  return (
    <>
      <p>
        {harness ? (
          `This device uses ${harnessName(harness)}.`
        ) : model ? (
          <>
            This vault uses <code>{model}</code>. Keys and addresses stay on each device. Choosing another model changes
            it on all of them.
          </>
        ) : (
          'Agents need a model to write answers. Without one, you get the best passages from your notes.'
        )}
      </p>
      <div class="vr-setup-ways" role="radiogroup" aria-label="Where answers come from">
        {WAYS.map((way) => (
          <label key={way.name} class="vr-setup-row" data-chosen={way === chosen}>
            <input type="radio" name={group} checked={way === chosen} onChange={() => setChosen(way)} />
            <span class="vr-setup-name">
              {way.name}
              <small>{way.detail}</small>
            </span>
            <Icon icon={way.icon} />
          </label>
        ))}
      </div>
      {chosen ? (
        chosen.form(props)
      ) : (
        <div class="vr-setup-buttons">
          <SkipButton {...props} />
        </div>
      )}
    </>
  );
}
