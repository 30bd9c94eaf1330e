import type { PermissionRequest } from '../../core/permission-protocol.ts';
import type { RoomState, Session } from '../../core/protocol.ts';
import { FLAG, type Call, type Command } from './command.ts';
import { withSession } from './reach.ts';
import { write } from './terminal.ts';

const USAGE = '[list | allow ID [--always] | deny ID | revoke AGENT [KEY]]';

export const permissions: Command = {
  usage: USAGE,
  summary: 'Answer agents that wait for your permission',
  details: `  list                what waits for an answer, and what is always allowed on this device
  allow ID            say yes, this once
  allow ID --always   and from now on, where the request offers that
  deny ID             say no
  revoke AGENT [KEY]  have the agent ask again; with no KEY, about everything`,
  options: { always: FLAG },
  takesWords: true,
  run(call) {
    const [action = 'list', subject, ...rest] = call.words;
    const usage = new Error(`Usage: vaultroom permissions ${USAGE}`);
    if (call.flag('always') && action !== 'allow') throw usage;
    return withSession(call, {}, async (session) => {
      if (action === 'list' && subject === undefined) return list(call, session);
      if (subject === undefined) throw usage;
      if ((action === 'allow' || action === 'deny') && rest.length === 0) {
        const answer = call.flag('always') ? 'always' : action;
        await session.request('answerPermission', { id: subject, answer });
        call.print({ id: subject, answer }, { allow: 'Allowed.', always: 'Always allowed.', deny: 'Denied.' }[answer]);
      } else if (action === 'revoke' && rest.length <= 1) {
        const result = await session.request('revokePermission', { agent: subject, key: rest[0] });
        call.print(result, result.revoked.map(({ label }) => `Revoked: ${label}`).join('\n'));
      } else throw usage;
    });
  },
};

async function list(call: Call, session: Session): Promise<void> {
  const { requests, allowed, problem } = await session.request('permissions', {});
  const { agents } = await session.request('room', {});
  const waiting = requests.map((request) => `${request.id}  ${describeRequest(request, agents)}`);
  const standing = allowed.map(({ agent, key, label }) => `  ${agent}  ${key}  ${label}`);
  const parts = [
    waiting.join('\n\n') || 'No request is waiting.',
    ...(allowed.length > 0 ? [['Always allowed on this device:', ...standing].join('\n')] : []),
  ];
  call.print({ requests, allowed }, parts.join('\n\n'));
  if (problem) write(process.stderr, `${problem}\n`);
}

/** Each line of the detail is set off, so that none can pose as another request or as the question. */
export function describeRequest(request: PermissionRequest, agents: RoomState['agents']): string {
  const { agent, channel, title, detail, always } = request;
  return [
    `${agents.find(({ id }) => id === agent)?.name ?? agent} asks in #${channel}: ${title}`,
    ...detail.split('\n').map((line) => `  │ ${line}`),
    ...(always === undefined ? [] : [`  Can be always allowed: ${always}`]),
  ].join('\n');
}
