import { useState } from 'preact/hooks';
import { harnessName } from '../../../core/harnesses.ts';
import { Banner } from '../banner.tsx';
import { Dialog, Form } from '../dialog.tsx';
import { useAnswer } from '../first-run/use-answer.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { HarnessFacts } from './harness-facts.tsx';

interface Props {
  id: string;
  /** Called once it is on. */
  onDone: () => void;
}

/** For a notice that says a harness is off. It asks first, unless the harness has been turned on since. */
export function TurnOnButton({ id, onDone }: Props) {
  const request = useRequest();
  const task = useTask();
  const [isAsking, setAsking] = useState(false);
  const press = async () => {
    const { harnesses } = await request('harnesses', {});
    if (harnesses.some((one) => one.id === id && one.state === 'on')) onDone();
    else setAsking(true);
  };
  return (
    <>
      <button type="button" class="vr-small-button mod-cta" onClick={() => task.run(press)}>
        Turn on
      </button>
      {task.error && <Banner tone="error">{task.error}</Banner>}
      {isAsking && <TurnOnDialog id={id} onDone={onDone} onClose={() => setAsking(false)} />}
    </>
  );
}

function TurnOnDialog({ id, onDone, onClose }: Props & { onClose: () => void }) {
  const request = useRequest();
  const listing = useAnswer(() => request('harnesses', {}));
  const harness = listing.value?.harnesses.find((one) => one.id === id);
  return (
    <Dialog title={`Turn on ${harnessName(id)}`} onClose={onClose}>
      {(close) =>
        harness?.command ? (
          <Form action="Turn on and retry" onSubmit={() => request('turnOnHarness', { id }).then(close).then(onDone)}>
            <HarnessFacts harness={harness} />
          </Form>
        ) : (
          <Banner tone={listing.value || listing.error ? 'error' : 'busy'}>
            {listing.error ?? harness?.obstacle ?? (listing.value ? 'There is no such harness.' : 'Looking…')}
          </Banner>
        )
      }
    </Dialog>
  );
}
