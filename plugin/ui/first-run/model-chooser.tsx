import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { PI } from '../../../core/harnesses.ts';
import { Banner } from '../banner.tsx';
import { useHost } from '../host.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { draftOf, LOCAL, setupOf } from './model-draft.ts';
import { ModelFields } from './model-fields.tsx';
import { saveModel } from './save-model.ts';
import { useAnswer } from './use-answer.ts';

interface Props {
  /** The model to start from, as `<provider>/<model id>`. */
  current?: string;
  /** Narrows the providers. */
  only?: 'local' | 'hosted';
  /** Nothing is stored until the model has answered. Otherwise the test is a button of its own. */
  mustPass?: boolean;
  onSaved: () => void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** The form that chooses, tests and stores a model. */
export function ModelChooser({ current, only, mustPass, onSaved, children }: Props) {
  const host = useHost();
  const request = useRequest();
  const task = useTask();
  const fits = (provider: string) => only === undefined || (provider === LOCAL) === (only === 'local');
  const [draft, setDraft] = useState(() =>
    current && fits(draftOf(current).provider) ? draftOf(current) : draftOf(only === 'local' ? LOCAL : ''),
  );
  const [test, setTest] = useState<{ of: typeof draft; milliseconds?: number }>();
  const listing = useAnswer(() => request('providers', {}));

  const runTest = async () => {
    setTest({ of: draft });
    const { milliseconds } = await request('testModel', setupOf(draft, host)).finally(() => setTest(undefined));
    setTest({ of: draft, milliseconds });
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const isTest = event.submitter?.dataset.test !== undefined;
    task.run(async () => {
      if (isTest || mustPass) await runTest();
      if (isTest) return;
      await saveModel(host, { ...setupOf(draft, host), secret: draft.secret || undefined });
      // A default harness would go on answering in the model's place.
      const now = host.connection.value;
      if (now.state === 'online' && now.room.harness) await request('setDefaultHarness', { id: PI });
      onSaved();
    });
  };
  const error = task.error ?? listing.error;

  return (
    <form class="vr-setup-form" onSubmit={submit}>
      <ModelFields
        providers={listing.value?.providers.filter(({ id }) => fits(id)) ?? []}
        isFixed={only === 'local'}
        draft={draft}
        onChange={setDraft}
      />
      {error && <Banner tone="error">{error}</Banner>}
      {test && test.milliseconds === undefined && <Banner tone="busy">Waiting for the model to answer…</Banner>}
      {test?.of === draft && test.milliseconds !== undefined && (
        <Banner tone="hint">The model answered in {(test.milliseconds / 1000).toFixed(1)} s.</Banner>
      )}
      <div class="vr-setup-buttons">
        <button type="submit" class="mod-cta" aria-disabled={task.isBusy}>
          {mustPass ? 'Test and continue' : 'Use this model'}
        </button>
        {!mustPass && (
          <button type="submit" data-test aria-disabled={task.isBusy}>
            Test
          </button>
        )}
        {children}
      </div>
    </form>
  );
}
