import { messageOf } from '../../../core/errors.ts';
import type { TypingReport } from '../../../core/typing.ts';
import type { Connection } from '../../ui/connection.ts';
import type { Store } from '../../ui/store.ts';

/** Takes reports to the bridge. Comments wait while it is away; an edit is then not worth keeping. */
export class Outbox {
  readonly #connection: Store<Connection>;
  readonly #tell: (text: string) => void;
  readonly #waiting: TypingReport[] = [];

  /** `tell` shows the person why a comment reached nobody. */
  constructor(connection: Store<Connection>, tell: (text: string) => void) {
    this.#connection = connection;
    this.#tell = tell;
  }

  send(report: TypingReport): void {
    const { value } = this.#connection;
    if (value.state !== 'online' || value.away) return this.#keep(report);
    value.session.request('typing', report).then(
      ({ unheard }) => unheard.forEach(this.#tell),
      (error) => {
        // The connection says that it is offline only after its requests have failed.
        if (report.comments?.length) window.setTimeout(() => this.#failed(report, value.session, error));
      },
    );
  }

  /** Call it when the connection changes. */
  flush(): void {
    for (const report of this.#waiting.splice(0)) this.send(report);
  }

  #failed({ path, comments }: TypingReport, session: unknown, error: unknown): void {
    const { value } = this.#connection;
    if (value.state === 'online' && value.session === session)
      this.#tell(`Your comment was not sent. ${messageOf(error)}`);
    else this.send({ path, comments });
  }

  #keep({ path, comments }: TypingReport): void {
    if (comments?.length) this.#waiting.push({ path, comments });
  }
}
