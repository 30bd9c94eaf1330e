import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { RoomState } from '../../../core/protocol.ts';
import { answererOf } from '../harnesses/answerer.ts';
import { useHost } from '../host.ts';
import { useStore } from '../store.ts';
import { Steps } from './steps.tsx';

/** Held on the device once it has been through the steps, or needed none. */
const SET_UP = 'set-up';

type Stage = 'unknown' | 'all' | 'key' | 'again' | 'over';

/** Shows the first run's steps in place of its children while they are due. */
export function FirstRun({ room, children }: { room: RoomState; children: ComponentChildren }) {
  const host = useHost();
  const connection = useStore(host.connection);
  const session = connection.state === 'online' && !connection.away ? connection.session : undefined;
  const [stage, setStage] = useState<Stage>(() => (host.load(SET_UP) ? 'over' : 'unknown'));
  const [endings, setEndings] = useState(0);
  const frame = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (stage !== 'unknown' || !session) return;
    const settle = (found: Stage) => setStage((now) => (now === 'unknown' ? found : now));
    session.request('firstRun', {}).then(
      ({ due }) => {
        if (!due) host.save(SET_UP, 'yes');
        settle(due ?? 'over');
      },
      // Such as a bridge of another version. It is asked again when the view is next opened.
      () => settle('over'),
    );
  }, [session]);

  useEffect(() => {
    let isNews = false;
    return host.setup?.isAsked.follow((isAsked) => {
      if (isAsked) setStage((now) => (now === 'all' ? now : 'again'));
      else if (isNews) setStage('over');
      isNews = true;
    });
  }, []);

  useEffect(() => {
    if (endings > 0) frame.current?.querySelector('textarea')?.focus();
  }, [endings]);

  const end = () => {
    host.save(SET_UP, 'yes');
    host.setup?.isAsked.set(false);
    setStage('over');
    setEndings(endings + 1);
  };
  // A room with a model is most likely in use, and does not wait for the bridge to say so.
  const isRoomShown = stage === 'over' || (stage === 'unknown' && (answererOf(room) !== undefined || !session));
  return (
    <div class="vr-setup-frame" ref={frame}>
      {isRoomShown && children}
      {stage !== 'over' && stage !== 'unknown' && <Steps key={stage} room={room} reason={stage} onEnd={end} />}
    </div>
  );
}
