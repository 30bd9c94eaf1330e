import { ArrowLeft, X } from 'lucide';
import { useRef, useState } from 'preact/hooks';
import type { RoomState } from '../../../core/protocol.ts';
import { Banner } from '../banner.tsx';
import { useHost } from '../host.ts';
import { IconButton } from '../icon.tsx';
import { useStore } from '../store.ts';
import { useRequest } from '../use-request.ts';
import { AccessStep } from './access-step.tsx';
import { AdoptStep } from './adopt-step.tsx';
import { ModelStep } from './model-step.tsx';
import { QuestionStep } from './question-step.tsx';
import { useAnswer } from './use-answer.ts';
import { useId } from '../use-id.ts';

const TITLES = {
  model: 'Choose a model',
  key: 'Connect this device',
  access: 'What agents can read',
  adopt: 'Bring your instructions',
  question: 'Ask your first question',
};
type StepName = keyof typeof TITLES;

interface Props {
  room: RoomState;
  /** `again`: the person asked for the steps, and may close them. */
  reason: 'all' | 'key' | 'again';
  onEnd: () => void;
}

export function Steps({ room, reason, onEnd }: Props) {
  const id = useId();
  const host = useHost();
  const request = useRequest();
  const connection = useStore(host.connection);
  const heading = useRef<HTMLHeadingElement>(null);
  const [step, setStep] = useState<StepName>(reason === 'key' ? 'key' : 'model');
  const adoptable = useAnswer(() => request('adoptable', {}));
  const sources = adoptable.value?.sources ?? [];
  const names: StepName[] =
    reason === 'key' ? ['key'] : ['model', 'access', ...(sources.length > 0 ? ['adopt' as const] : []), 'question'];
  const place = names.indexOf(step);

  const go = (to: StepName | undefined) => {
    if (!to) return onEnd();
    setStep(to);
    heading.current?.focus();
    // What was copied or excluded on the way is no longer on offer.
    if (to === 'adopt') request('adoptable', {}).then(refresh, () => undefined);
  };
  const refresh = (now: { sources: typeof sources }) => {
    adoptable.set(now);
    if (now.sources.length === 0) setStep(step === 'question' ? 'access' : 'question');
  };

  const props = { room, onDone: () => go(names[place + 1]) };
  const offline = connection.state === 'online' ? connection.away : connection;
  return (
    <section class="vr-setup" aria-labelledby={id}>
      <div class="vr-setup-page">
        <div class="vr-setup-top">
          {place > 0 && <IconButton icon={ArrowLeft} label="Back" onClick={() => go(names[place - 1])} />}
          <span id={`${id}-place`}>{names.length > 1 ? `Step ${place + 1} of ${names.length}` : 'One step left'}</span>
          {reason === 'again' && <IconButton icon={X} label="Close" onClick={onEnd} />}
        </div>
        <h2 id={id} ref={heading} tabIndex={-1} aria-describedby={`${id}-place`}>
          {TITLES[step]}
        </h2>
        {offline && (
          <Banner tone={offline.state === 'connecting' ? 'busy' : 'error'} action={offline.action}>
            <strong>{offline.title}</strong> {offline.detail}
          </Banner>
        )}
        {(step === 'model' || step === 'key') && <ModelStep {...props} />}
        {step === 'access' && <AccessStep {...props} />}
        {step === 'adopt' && <AdoptStep {...props} sources={sources} />}
        {step === 'question' && <QuestionStep {...props} />}
      </div>
    </section>
  );
}
