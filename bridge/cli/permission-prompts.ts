import { messageOf } from '../../core/errors.ts';
import type { PermissionAnswer, PermissionRequest } from '../../core/permission-protocol.ts';
import type { RoomState, Session } from '../../core/protocol.ts';
import { describeRequest } from './permissions.ts';
import { askLine, hasTerminal, write } from './terminal.ts';

interface Options {
  agents: RoomState['agents'];
  /** Whether a request is this command's business. */
  concerns(request: PermissionRequest): boolean;
  /** The command's --vault, for the commands that it suggests. */
  vault: string | undefined;
}

/** Puts requests to the person at the terminal, one at a time. With no terminal, prints how to answer each. */
export function promptForPermissions(session: Session, options: Options): void {
  const seen = new Map<string, AbortController>();
  let asking = Promise.resolve();
  const take = (requests: PermissionRequest[]) => {
    for (const [id, over] of seen) if (!requests.some((request) => request.id === id)) over.abort();
    for (const request of requests.filter((one) => !seen.has(one.id) && options.concerns(one))) {
      const over = new AbortController();
      seen.set(request.id, over);
      asking = asking
        .then(() => (over.signal.aborted ? undefined : put(session, request, options, over.signal)))
        .catch((error: unknown) => write(process.stderr, `${messageOf(error)}\n`));
    }
  };
  session.subscribe(({ type }) => {
    if (type !== 'permissions') return;
    // The command itself reports a lost connection.
    session.request('permissions', {}).then(
      ({ requests }) => take(requests),
      () => undefined,
    );
  });
}

async function put(session: Session, request: PermissionRequest, options: Options, over: AbortSignal): Promise<void> {
  const { id, always } = request;
  write(process.stderr, `\n${describeRequest(request, options.agents)}\n`);
  if (!hasTerminal()) {
    const vault = options.vault === undefined ? '' : ', with the same --vault';
    return write(
      process.stderr,
      `Waiting. Answer in the view, or run "vaultroom permissions allow ${id}" or "vaultroom permissions deny ${id}"${vault}.\n`,
    );
  }
  const typed = await askLine(`Allow? [y/N${always === undefined ? '' : '/always'}] `, over);
  if (over.aborted) return write(process.stderr, '\nThe request is no longer waiting.\n');
  await session.request('answerPermission', { id, answer: answerOf(typed, always !== undefined) });
}

function answerOf(typed: string, offersAlways: boolean): PermissionAnswer {
  if (offersAlways && /^\s*a(lways)?\s*$/i.test(typed)) return 'always';
  return /^\s*y(es)?\s*$/i.test(typed) ? 'allow' : 'deny';
}
