// What went wrong with a program, in words for the person. They are written into the vault, and from there into git.
import { stripVTControlCharacters } from 'node:util';
import { RequestError } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { messageOf } from '../../../core/errors.ts';
import type { TurnOutcome } from '../harness.ts';
import { quotable } from '../quotable.ts';
import type { AgentProcess } from './agent-process.ts';
import type { Exit } from '../../device/process-tree.ts';
import type { Program } from './recipe.ts';
import { resetTime } from './reset-time.ts';

export type Ending = Pick<TurnOutcome, 'end' | 'failure' | 'notBefore'>;

export interface Circumstances {
  program: Program;
  signIn: string;
  /** Besides those in its environment. */
  secrets: string[];
  resetsAt?: number | undefined;
}

const SIGNED_OUT =
  /authentication.(required|failed|error)|not (logged|signed) in|run \/login|\b401\b|unauthori[sz]ed|(invalid|incorrect|missing) (x-)?api.key|api.key (is )?(not valid|invalid|missing)|token (has )?expired/i;
const LIMITED =
  /(usage|rate|session|weekly|daily|hour).?limit|hit your limit|limit reached|quota|too many requests|exhausted your|resource.exhausted|\b429\b/i;
const TOO_LONG = /prompt is too long|context.(window|length)|context.exhausted/i;
/** How long jobs wait at a limit whose end the program did not give. */
const UNKNOWN_RESET_MS = 15 * 60_000;

const details = z.object({ message: z.string().optional(), details: z.string().optional() });

export function failed(failure: string): Ending {
  return { end: 'failed', failure };
}

/** Why a request to the program threw `error`. */
export async function troubleOf(error: unknown, running: AgentProcess, given: Circumstances): Promise<Ending> {
  const { tree, isAlive, isReady } = running;
  const about = { ...given, secrets: [...running.secrets, ...given.secrets] };
  // The recipe's own words.
  if (!tree) return failed(messageOf(error));
  if (isAlive || error instanceof RequestError) return refusal(error, about);
  return departure(await tree.exited, tree.errors, isReady, about);
}

/** The program has reported nothing for too long. Some wait out a usage limit, with at most a line in `errors`. */
export function silence(errors: string, about: Circumstances): Ending {
  const limit = errors.split('\n').findLast((line) => LIMITED.test(line) && !/^\s/.test(line));
  if (limit) return refusal(limit, about);
  return failed(
    `${about.program.name} stopped answering, and was timed out. Check the network and its usage limit. The next message starts it again.`,
  );
}

function refusal(error: unknown, { program: { name }, signIn, secrets, resetsAt }: Circumstances): Ending {
  const { code, data } = error instanceof RequestError ? error : { code: 0, data: undefined };
  const inner = details.safeParse(data).data;
  const words = inner?.message ?? inner?.details ?? messageOf(error).replace(/^Internal error: /, '');
  const all = `${code} ${messageOf(error)} ${JSON.stringify(data) ?? ''}`.slice(0, 8000);
  const said = quoted(words, secrets);
  // Gemini CLI uses the code for signing in for any failure to open a session.
  const isOnlyCode = code === RequestError.authRequired().code && /auth|log.?in|sign.?in|key|credential/i.test(all);
  if (isOnlyCode || SIGNED_OUT.test(all)) return failed(`${name} is not signed in. ${signIn}`);
  if (TOO_LONG.test(all))
    return failed(`The message does not fit in the context of ${name}'s model. Shorten it, or choose another model.`);
  if (!LIMITED.test(all) && !resetsAt)
    return failed(`${name} could not answer${said}. Retry, or change the agent's model.`);
  const now = Date.now();
  const known = resetsAt ?? resetTime(all, now);
  const when = known && new Date(known).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
  return {
    ...failed(`${name} has reached a usage limit${said}. Retry ${when ? `after ${when}` : 'later'}.`),
    notBefore: known ?? now + UNKNOWN_RESET_MS,
  };
}

/** The program's process ended. `errors` is the end of its standard error. */
function departure({ error, how }: Exit, errors: string, wasReady: boolean, about: Circumstances): Ending {
  const { name, command } = about.program;
  if (error?.code === 'ENOENT')
    return failed(`${name} could not be started: ${command} was not found. Install it, then turn it on again.`);
  const lines = stripVTControlCharacters(errors).trim().split(/\r?\n/);
  const telling = lines.findLast((line) => /error\b/i.test(line) && !/^\s+at |complete log/.test(line));
  // A program that was killed said nothing about it, and its last words are about something else.
  const said = how.startsWith('SIG') ? '' : quoted(telling ?? lines.at(-1) ?? '', about.secrets);
  if (wasReady)
    return failed(`${name} exited in the middle of the turn with ${how}${said}. The next message starts it again.`);
  if (SIGNED_OUT.test(said)) return failed(`${name} is not signed in. ${about.signIn}`);
  return failed(
    `${name} exited with ${how} before it was ready${said}. Check that its command runs in a terminal and speaks ACP.`,
  );
}

function quoted(words: string, secrets: string[]): string {
  const line = quotable(words, secrets);
  return line && ` (${line})`;
}
