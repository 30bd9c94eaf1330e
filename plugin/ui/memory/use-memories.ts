import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.ts';
import type { Result } from '../../../core/protocol.ts';
import { useRequest } from '../use-request.ts';

const PAGE = 40;

/** One agent's memories that match `query`, a page more at a time. */
export function useMemories(agent: string, query: string) {
  const request = useRequest();
  const [state, setState] = useState<{ listed?: Result<'memories'>; error?: string }>({});
  const [wanted, setWanted] = useState({ query, limit: PAGE });
  const limit = wanted.query === query ? wanted.limit : PAGE;
  const asked = useRef(0);

  const load = async (asLastRead: boolean) => {
    const turn = ++asked.current;
    const next = await request('memories', { agent, query, limit, asLastRead }).then(
      (listed) => ({ listed }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (turn === asked.current) setState(next);
  };
  const latest = useRef(load);
  latest.current = load;
  useEffect(() => void load(state.listed !== undefined), [query, limit]);

  return {
    ...state,
    more: () => setWanted({ query, limit: limit + PAGE }),
    reload: ({ asLastRead = false } = {}) => latest.current(asLastRead),
  };
}
