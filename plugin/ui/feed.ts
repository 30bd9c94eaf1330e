import { messageOf } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import type { LiveTurn, RoomEvent, Session } from '../../core/protocol.ts';
import { Store } from './store.ts';

const PAGE = 50;
const LARGEST_PAGE = 1000;
/** However fast text streams, it is drawn once in this time. */
const STREAM_INTERVAL_MS = 40;

export interface FeedState {
  /** Oldest first. Undefined until the first page has come. */
  messages?: Message[];
  /** Whether there are older messages. */
  more: boolean;
  turns: LiveTurn[];
  /** The last reply or notice that arrived while the channel was open. */
  latest?: Message;
  error?: string;
}

type TurnKey = Pick<LiveTurn, 're' | 'agent'>;

/** The loaded end of one channel's history and its live turns, kept current. It outlives a lost connection. */
export class Feed {
  readonly store: Store<FeedState>;
  readonly #channel: string;
  #state: FeedState = { more: false, turns: [] };
  #session: Session | undefined;
  #timer: number | undefined;
  #reads = Promise.resolve();
  readonly #queued = new Set<string>();
  /** Messages that events brought since the present reload began. */
  #arrived: Message[] | undefined;

  constructor(channel: string) {
    this.#channel = channel;
    this.store = new Store(this.#state);
  }

  /** Follows the channel over `session`, until the returned function is called. */
  attach(session: Session): () => void {
    this.#session = session;
    const unsubscribe = session.subscribe((event) => this.#receive(event));
    this.reload();
    return () => {
      unsubscribe();
      this.#session = undefined;
    };
  }

  /** Reads again as far back as was loaded, so that the reader keeps their place. */
  reload(): void {
    this.#read('reload', async (session) => {
      const arrived: Message[] = (this.#arrived = []);
      const wanted = (this.#state.messages?.length ?? 0) + PAGE;
      const oldest = this.#state.messages?.[0]?.id;
      const channel = this.#channel;
      let page = await session.request('history', { channel, limit: Math.min(wanted, LARGEST_PAGE) });
      // Events go on from this snapshot while the older pages are read.
      this.#state = { ...this.#state, turns: page.turns };
      let { messages } = page;
      while (page.more && messages.length <= wanted && messages[0] && oldest && messages[0].id > oldest) {
        page = await session.request('history', { channel, before: messages[0].id, limit: LARGEST_PAGE });
        messages = [...page.messages, ...messages];
      }
      const surplus = Math.min(
        messages.findIndex(({ id }) => id === oldest),
        messages.length - PAGE,
      );
      const kept = messages.slice(Math.max(surplus, 0));
      this.#change({ messages: arrived.reduce(withMessage, kept), more: page.more || surplus > 0, error: undefined });
    });
  }

  loadOlder(): void {
    this.#read('older', async (session) => {
      const before = this.#state.messages?.[0]?.id;
      if (!before || !this.#state.more) return;
      const { messages, more } = await session.request('history', { channel: this.#channel, before, limit: PAGE });
      this.#change({ messages: [...messages, ...(this.#state.messages ?? [])], more, error: undefined });
    });
  }

  /** Reads run one at a time. A reload asked for during a reload follows it; a second older page is not asked for. */
  #read(kind: 'reload' | 'older', read: (session: Session) => Promise<void>): void {
    if (this.#queued.has(kind)) return;
    this.#queued.add(kind);
    this.#reads = this.#reads.then(async () => {
      const session = this.#session;
      if (kind === 'reload') this.#queued.delete(kind);
      try {
        if (session) await read(session);
      } catch (error) {
        if (session === this.#session) this.#change({ error: messageOf(error) });
      }
      if (kind === 'older') this.#queued.delete(kind);
      this.#arrived = undefined;
    });
  }

  #receive(event: RoomEvent): void {
    if (event.type === 'room' || event.type === 'progress' || event.type === 'suggestions') return;
    if ((event.type === 'turn' ? event.turn : event).channel !== this.#channel) return;
    const { messages, turns, latest } = this.#state;
    const without = (key: TurnKey) => turns.filter((turn) => !isSameTurn(turn, key));
    switch (event.type) {
      case 'history':
        return this.reload();
      case 'message': {
        const { message } = event;
        this.#arrived?.push(message);
        return this.#change({
          messages: messages && withMessage(messages, message),
          // The reply takes its turn's place in one step.
          turns: without({ re: message.meta.re ?? '', agent: message.meta.by }),
          latest: message.kind === 'person' ? latest : message,
        });
      }
      case 'turn': {
        const place = turns.findIndex((turn) => isSameTurn(turn, event.turn));
        return this.#change({ turns: place < 0 ? [...turns, event.turn] : turns.with(place, event.turn) });
      }
      case 'turnEnd':
        return this.#change({ turns: without(event) });
      case 'delta': {
        const grow = (turn: LiveTurn) => ({ ...turn, text: turn.text + event.text, activity: undefined });
        this.#state = { ...this.#state, turns: turns.map((turn) => (isSameTurn(turn, event) ? grow(turn) : turn)) };
        this.#timer ??= window.setTimeout(() => this.#change({}), STREAM_INTERVAL_MS);
      }
    }
  }

  #change(changes: Partial<FeedState>): void {
    window.clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#state = { ...this.#state, ...changes };
    this.store.set(this.#state);
  }
}

function isSameTurn(a: TurnKey, b: TurnKey): boolean {
  return a.re === b.re && a.agent === b.agent;
}

function withMessage(messages: Message[], message: Message): Message[] {
  const before = messages.findLastIndex(({ id }) => id <= message.id);
  return messages[before]?.id === message.id
    ? messages.with(before, message)
    : messages.toSpliced(before + 1, 0, message);
}
