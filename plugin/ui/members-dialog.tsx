import { Sparkles, User, type IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ChannelState } from '../../core/channel-protocol.ts';
import { DEFAULT_CHANNEL } from '../../core/layout.ts';
import { ME } from '../../core/message.ts';
import { fold } from '../../core/paths.ts';
import type { RoomState } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import { Dialog, Form, TextField } from './dialog.tsx';
import { Icon } from './icon.tsx';
import { useRequest } from './use-request.ts';
import { useTask } from './use-task.ts';

interface Props {
  room: RoomState;
  channel: ChannelState;
  onClose: () => void;
}

export function MembersDialog({ room, channel, onClose }: Props) {
  const request = useRequest();
  const task = useTask();
  const list = useRef<HTMLDivElement>(null);
  const [newcomer, setNewcomer] = useState('');
  const { id, people, requests, isOpen } = channel;
  const isFixed = fold(id) === DEFAULT_CHANNEL || channel.archived;
  const isSelf = (name: string) => fold(name) === fold(room.person ?? ME);
  const known = [...new Set(room.channels.flatMap((one) => one.people))].filter((name) => !people.includes(name));

  const button = (verb: string, name: string, send: () => Promise<unknown>) =>
    !isFixed && (
      <button
        type="button"
        class="vr-small-button"
        aria-label={`${verb} ${name}`}
        onClick={({ currentTarget }) =>
          task.run(async () => {
            await send();
            // The button may go with its row, and the focus must stay in the dialog.
            window.setTimeout(() => currentTarget.isConnected || list.current?.focus());
          })
        }
      >
        {verb}
      </button>
    );
  const answer = (person: string, approve: boolean) => () => request('answerJoin', { channel: id, person, approve });
  const change = (how: 'add' | 'remove', member: string) => () =>
    request('changeMembers', { channel: id, [how]: [member] });

  return (
    <Dialog title={`Members of #${channel.name}`} onClose={onClose}>
      {() => (
        <>
          <div class="vr-members" ref={list} tabIndex={-1}>
            {requests.length > 0 && (
              <Section title="Asking to join">
                {requests.map((person) => (
                  <Row key={person} icon={User} name={person}>
                    {button('Approve', person, answer(person, true))}
                    {button('Decline', person, answer(person, false))}
                  </Row>
                ))}
              </Section>
            )}
            <Section title="People">
              {isOpen ? (
                <Row icon={User} name="Everyone" note={isFixed ? undefined : 'Adding a person makes it invite-only'} />
              ) : (
                people.map((person) => (
                  <Row key={person} icon={User} name={person} note={isSelf(person) ? 'You' : undefined}>
                    {people.length > 1 &&
                      button(
                        isSelf(person) ? 'Leave' : 'Remove',
                        isSelf(person) ? channel.name : person,
                        change('remove', `human:${person}`),
                      )}
                  </Row>
                ))
              )}
            </Section>
            <Section title="Agents">
              {room.agents.map(({ id, name, role }) => {
                const isIn = channel.agents.includes(id);
                return (
                  (isIn || !isFixed) && (
                    <Row key={id} icon={Sparkles} name={name} note={isIn ? role : 'Not in this channel'}>
                      {button(isIn ? 'Remove' : 'Add', name, change(isIn ? 'remove' : 'add', id))}
                    </Row>
                  )
                );
              })}
            </Section>
          </div>
          {task.error && <Banner tone="error">{task.error}</Banner>}
          {!isFixed && (
            <Form action="Add person" onSubmit={() => change('add', `human:${newcomer}`)().then(() => setNewcomer(''))}>
              <TextField
                label="Person’s name"
                hint="As set on their device. Anyone who has the vault’s files can read them, member or not."
                value={newcomer}
                suggestions={known}
                onInput={setNewcomer}
              />
            </Form>
          )}
        </>
      )}
    </Dialog>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      <ul class="vr-rows">{children}</ul>
    </section>
  );
}

function Row(props: { icon: IconNode; name: string; note?: string; children?: ComponentChildren }) {
  return (
    <li class="vr-row">
      <Icon icon={props.icon} />
      <span dir="auto">
        {props.name} <small>{props.note}</small>
      </span>
      {props.children}
    </li>
  );
}
