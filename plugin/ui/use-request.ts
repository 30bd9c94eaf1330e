import type { Session } from '../../core/protocol.ts';
import { sessionOf } from './connection.ts';
import { useHost } from './host.ts';

/** Sends a request over the session of the moment. */
export function useRequest(): Session['request'] {
  const { connection } = useHost();
  return async (method, params) => sessionOf(connection).request(method, params);
}
