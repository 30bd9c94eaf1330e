import { useState } from 'preact/hooks';
import { DEFAULT_CHANNEL } from '../../../core/layout.ts';
import { Banner } from '../banner.tsx';
import { answererOf } from '../harnesses/answerer.ts';
import { useHost } from '../host.ts';
import { useRequest } from '../use-request.ts';
import { useTask } from '../use-task.ts';
import { Field } from './field.tsx';
import { SkipButton, type StepProps } from './step.tsx';

const SUGGESTED = 'What are my notes mostly about?';

export function QuestionStep({ room, onDone }: StepProps) {
  const { wish } = useHost();
  const request = useRequest();
  const task = useTask();
  const answerer = answererOf(room);
  const [text, setText] = useState(answerer ? SUGGESTED : '');
  const open = room.channels.filter(({ isMember, archived }) => isMember && !archived);
  const channel = open.find(({ id }) => id === DEFAULT_CHANNEL) ?? open[0];
  const ask = (event: Event) => {
    event.preventDefault();
    task.run(async () => {
      const posted = await request('post', { channel: channel?.id, text });
      wish.set({ conversation: posted.channel });
      onDone();
    });
  };
  return (
    <form class="vr-setup-form" onSubmit={ask}>
      <p>
        {answerer ? (
          <>
            Answers come from <code>{answerer}</code>, with links to the notes that they rest on.
          </>
        ) : (
          'With no model, you get the passages of your notes that match best. You can add a model in the chat at any time.'
        )}
      </p>
      <Field
        label="Your question"
        hint={channel && `It goes to #${channel.name}, which is kept as notes in your vault.`}
      >
        {(control) => (
          <input
            type="text"
            dir="auto"
            required
            autocomplete="off"
            {...control}
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        )}
      </Field>
      {task.error && <Banner tone="error">{task.error}</Banner>}
      <div class="vr-setup-buttons">
        <button type="submit" class="mod-cta">
          Ask
        </button>
        <SkipButton onDone={onDone} />
      </div>
    </form>
  );
}
