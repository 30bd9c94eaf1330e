import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.ts';
import { useHost } from '../host.ts';
import { useStore } from '../store.ts';

/** What `ask` gives, asked again whenever the bridge is back. */
export function useAnswer<Value>(ask: () => Promise<Value>) {
  const connection = useStore(useHost().connection);
  const session = connection.state === 'online' ? connection.session : undefined;
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    if (!session) return;
    ask().then(
      (value) => setState({ value }),
      (error) => setState((before) => ({ ...before, error: messageOf(error) })),
    );
  }, [session]);
  return { ...state, set: (value: Value) => setState({ value }) };
}
