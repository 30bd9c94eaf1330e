import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { HarnessListing } from '../../../core/harness-protocol.ts';
import { Banner } from '../banner.tsx';
import { sessionOf } from '../connection.ts';
import { Field } from '../first-run/field.tsx';
import { useAnswer } from '../first-run/use-answer.ts';
import { useHost } from '../host.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { HarnessFacts } from './harness-facts.tsx';

interface Props {
  onSaved: () => void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** Turns on one of the harnesses found, and makes it this device's default once it has answered. */
export function HarnessChooser({ onSaved, children }: Props) {
  const { connection } = useHost();
  const request = useRequest();
  const task = useTask();
  const listing = useAnswer(() => request('harnesses', {}));
  const [id, setId] = useState<string>();
  const [tried, setTried] = useState<HarnessListing>();
  const [activity, setActivity] = useState<string>();
  const usable = listing.value?.harnesses.filter(({ state }) => state !== 'missing') ?? [];
  const chosen = usable.find((one) => one.id === id) ?? usable.find(({ isDefault }) => isDefault) ?? usable[0];

  const submit = (event: Event) => {
    event.preventDefault();
    task.run(async () => {
      setTried(chosen);
      if (!chosen) return listing.set(await request('harnesses', {}));
      await request('turnOnHarness', { id: chosen.id });
      const unsubscribe = sessionOf(connection).subscribe((event) => {
        if (event.type === 'progress' && !event.progress?.total) setActivity(event.progress && event.task);
      });
      await request('testHarness', { id: chosen.id }).finally(unsubscribe);
      await request('setDefaultHarness', { id: chosen.id });
      onSaved();
    });
  };
  const error = (tried?.id === chosen?.id ? task.error : undefined) ?? listing.error;

  return (
    <form class="vr-setup-form" onSubmit={submit}>
      {chosen && (
        <>
          <Field label="Program" hint="It uses its own sign-in. If it needs one, the test says how.">
            {(control) => (
              <select
                class="dropdown"
                {...control}
                value={chosen.id}
                onChange={({ currentTarget }) => setId(currentTarget.value)}
              >
                {usable.map((one) => (
                  <option key={one.id} value={one.id}>
                    {one.name}
                  </option>
                ))}
              </select>
            )}
          </Field>
          <HarnessFacts harness={chosen} />
        </>
      )}
      {listing.value && !chosen && (
        <Banner tone="warning">
          None was found on this device. Install Claude Code, Codex, Gemini CLI or opencode, sign in to it in a
          terminal, and look again.
        </Banner>
      )}
      {error && <Banner tone="error">{error}</Banner>}
      {task.isBusy && tried && <Banner tone="busy">{activity ?? `Waiting for ${tried.name} to answer`}…</Banner>}
      <div class="vr-setup-buttons">
        <button type="submit" class="mod-cta" aria-disabled={task.isBusy}>
          {chosen ? 'Turn on and test' : 'Look again'}
        </button>
        {children}
      </div>
    </form>
  );
}
