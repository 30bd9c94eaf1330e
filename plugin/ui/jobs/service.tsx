import { useEffect, useState } from 'preact/hooks';
import type { Result, Session } from '../../../core/protocol.ts';
import { Banner } from '../banner.tsx';
import { useHost } from '../host.ts';
import { useTask } from '../use-task.ts';

const ANSWERED = 'service-offer';

/** Whether the bridge starts at login. `limit` says when jobs run, and is undefined if it does or nobody knows yet. */
export function useService(bridge: Session | undefined) {
  const { setup } = useHost();
  const [state, setState] = useState<Result<'service'>>();
  const task = useTask();
  useEffect(() => void bridge?.request('service', {}).then(setState, () => undefined), [bridge]);
  return {
    limit: state?.installed === false ? `only while ${setup ? 'Obsidian' : 'the bridge'} is open` : undefined,
    unavailable: state?.unavailable,
    error: task.error,
    install: () => task.run(async () => setState(await bridge?.request('service', { install: true }))),
  };
}

/** Stands in a job's conversation until the person has answered it, once on this device. */
export function ServiceOffer({ bridge }: { bridge: Session }) {
  const host = useHost();
  const [isAnswered, setAnswered] = useState(() => host.load(ANSWERED) !== '');
  const [wasAccepted, setAccepted] = useState(false);
  const { limit, unavailable, error, install } = useService(isAnswered ? undefined : bridge);
  const answer = () => host.save(ANSWERED, 'answered');
  if (isAnswered) return null;
  if (!limit)
    return wasAccepted ? (
      <p class="vr-job-note" role="status">
        Vaultroom now starts at login.
      </p>
    ) : null;
  return (
    <>
      <Banner tone="hint">
        Jobs run {limit}. {unavailable ?? 'Start Vaultroom at login, and they run whenever this computer is on.'}
        <div class="vr-remedies">
          {!unavailable && (
            <button type="button" class="mod-cta" onClick={() => (answer(), setAccepted(true), install())}>
              Start at login
            </button>
          )}
          <button type="button" onClick={() => (answer(), setAnswered(true))}>
            {unavailable ? 'Dismiss' : 'No thanks'}
          </button>
        </div>
      </Banner>
      {error && <Banner tone="error">{error}</Banner>}
    </>
  );
}
