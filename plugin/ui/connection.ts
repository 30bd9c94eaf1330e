import type { RoomState, Session } from '../../core/protocol.ts';
import { SocketSession } from '../../core/socket-session.ts';
import type { Store } from './store.ts';

export type Connection = Online | Offline;

interface Online {
  state: 'online';
  session: Session;
  room: RoomState;
  warning?: string;
  /** Set when no bridge is at hand. The session then reads and writes the vault itself, and refuses the rest. */
  away?: Offline;
}

export interface Offline {
  /** `connecting` passes by itself. The others wait for the person. */
  state: 'connecting' | 'no-room' | 'failed';
  title: string;
  detail?: string;
  action?: { label: string; run: () => void };
}

/** Makes an open connection a plugin's, which the bridge may call. */
export type Attach = (send: (frame: string) => void) => { receive: (frame: unknown) => void; close: () => void };

const OPEN_TIMEOUT_MS = 10_000;

/**
 * Connects to a bridge and keeps `connection` online, with the room as it changes, until the socket closes or `signal`
 * aborts. Resolves then, with whether the bridge ever answered. The caller says what the connection is next.
 */
export function stayConnected(
  url: string,
  connection: Store<Connection>,
  { signal, warning, attach }: { signal?: AbortSignal; warning?: string; attach?: Attach } = {},
): Promise<boolean> {
  if (signal?.aborted) return Promise.resolve(false);
  return new Promise((resolve) => {
    const socket = new WebSocket(url);
    const session = new SocketSession((frame) => socket.send(frame));
    const close = () => socket.close();
    const timer = window.setTimeout(close, OPEN_TIMEOUT_MS);
    let hasAnswered = false;
    let attached: ReturnType<Attach> | undefined;
    const show = (room: RoomState) => {
      hasAnswered = true;
      connection.set({ state: 'online', session, room, warning });
    };
    signal?.addEventListener('abort', close);
    session.subscribe((event) => event.type === 'room' && show(event.room));
    socket.onmessage = ({ data }) => session.receive(String(data), attached?.receive);
    socket.onopen = () => {
      window.clearTimeout(timer);
      attached = attach?.((frame) => socket.send(frame));
      session.request('room', {}).then(show, close);
    };
    socket.onclose = () => {
      window.clearTimeout(timer);
      signal?.removeEventListener('abort', close);
      attached?.close();
      session.closed();
      resolve(hasAnswered);
    };
  });
}

/** The session of the moment. Throws, in words for the person, when there is none. */
export function sessionOf({ value }: Store<Connection>): Session {
  if (value.state !== 'online') throw new Error('The bridge is not connected. Try again when it is back.');
  return value.session;
}

/** Resolves after `milliseconds`, or as soon as `signal` aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      window.clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = window.setTimeout(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', end);
  });
}
