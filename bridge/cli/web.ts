import type { WebGrant } from '../../core/web-protocol.ts';
import type { Command } from './command.ts';
import { withSession } from './reach.ts';

const USAGE = '[list | on AGENT | off AGENT | allow AGENT HOST:PORT | disallow AGENT HOST:PORT]';

export const web: Command = {
  usage: USAGE,
  summary: 'Let an agent fetch web pages on this device',
  details: `  list                      which agents may fetch pages
  on AGENT, off AGENT       give or take the tool web_fetch; it asks you before each new host
  allow AGENT HOST:PORT     fetch from there without asking, even at a private or loopback address
  disallow AGENT HOST:PORT  take that back`,
  takesWords: true,
  run(call) {
    const [action = 'list', agent, endpoint, ...rest] = call.words;
    return withSession(call, {}, async (session) => {
      if (action === 'list' && agent === undefined) {
        const result = await session.request('web', {});
        return call.print(result, result.agents.map(describe).join('\n'));
      }
      const isSwitch = (action === 'on' || action === 'off') && endpoint === undefined;
      const isEndpoint = (action === 'allow' || action === 'disallow') && endpoint !== undefined && rest.length === 0;
      if (agent === undefined || !(isSwitch || isEndpoint)) throw new Error(`Usage: vaultroom web ${USAGE}`);
      const change = isSwitch ? { on: action === 'on' } : { [action]: endpoint };
      const grant = await session.request('setWeb', { agent, ...change });
      const hint = action === 'allow' && !grant.on ? `\nTo use it, run "vaultroom web on ${grant.agent}".` : '';
      call.print(grant, describe(grant) + hint);
    });
  },
};

function describe({ agent, on, allowed }: WebGrant): string {
  const state = on ? 'on, and asks before each new host' : 'off';
  return `${agent}: ${state}${allowed.length > 0 ? `; allowed: ${allowed.join(', ')}` : ''}`;
}
