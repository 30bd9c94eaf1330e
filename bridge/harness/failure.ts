// A fault in words for the person. They are written into the vault, and from there into git.
import { type Connection, howToSet } from '../models/connection.ts';
import type { Fault } from './fault.ts';
import { quotable } from './quotable.ts';

/** One line: the cause, and what to do. */
export function describeFault(fault: Fault, connection: Connection): string {
  const { name, server, ownAddress, keyFix } = connection;
  const words = quotable(fault.detail, connection.secrets());
  const facts = [fault.status && fault.status >= 300 ? `HTTP ${fault.status}` : '', words].filter(Boolean).join(': ');
  const said = facts && ` (${facts})`;
  const setAddress = howToSet(name, '--base-url URL');
  const chooseModel = 'choose another model with `vaultroom model`';

  switch (fault.kind) {
    case 'overflow':
      return `The message does not fit in the context of ${name}, even with the rest of the prompt cut down. Shorten it or the agent's instructions, ${ownAddress ? 'give the model a larger context on its server, ' : ''}or ${chooseModel}.`;
    case 'tools':
      return `${name} cannot call tools, which agents need to search and remember${said}. Turn them on in its server, or ${chooseModel}.`;
    case 'key':
      return `${server} refused the key or login${fault.status ? ` (HTTP ${fault.status})` : ''}. ${keyFix}`;
    case 'forbidden':
      return `${server} refused access to ${name}${said}. Check that the key may use this model. ${keyFix}`;
    case 'credit':
      return `${server} says that the account has no credit or allowance left${said}. Add credit there and retry, or ${chooseModel}.`;
    case 'missing':
      return `${server} does not have the model ${connection.model.id}${said}. ${ownAddress ? 'Load it there' : 'Check that your account may use it'}, or ${chooseModel}.`;
    case 'address':
      return ownAddress
        ? `${server} does not serve ${name} at that address${said}. Check the model's name and the address, which usually ends in /v1; to change it, ${setAddress}.`
        : `${server} does not serve ${name}${said}. Retry later, or ${chooseModel}.`;
    case 'limited':
      return `${server} is limiting requests${said}. Retry ${when(fault.retryAfterMs)}.`;
    case 'server':
      return `${server} kept failing${said}. Retry ${when(fault.retryAfterMs)}, or ${chooseModel}.`;
    case 'cut':
      return `${server} kept breaking off its answer${said}. Retry in a while.`;
    case 'stalled':
      return `${server} stopped answering, and the request timed out. Retry, or ${chooseModel}.`;
    case 'unreachable':
      return `${server} cannot be reached${said}. ${ownAddress ? `Start it and retry. To change the address, ${setAddress}` : 'Check the network, then retry'}.`;
    case 'images':
    case 'other':
      return `${server} could not answer${said}. Retry, or ${chooseModel}.`;
  }
}

function when(waitMs = 0): string {
  return waitMs > 60_000 ? `in ${Math.ceil(waitMs / 60_000)} minutes` : 'in a minute';
}
