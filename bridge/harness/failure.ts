// A fault in words for the person. They are written into the vault, and from there into git.
import { type Connection, howToSet } from '../models/connection.ts';
import type { Fault } from './fault.ts';

const QUOTED_CHARACTERS = 240;
const HIDDEN = '(hidden)';
/** Providers echo a key whole, or its two ends. */
const KEY_END_CHARACTERS = 8;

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

/** A provider's error as a short line, without secrets, anything shaped like one, or more of a URL than its origin. */
function quotable(detail: string, secrets: string[]): string {
  const ends = secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .flatMap((secret) => [secret.slice(0, KEY_END_CHARACTERS), secret.slice(-KEY_END_CHARACTERS)]);
  const isSecret = (word: string) =>
    // A very short value, such as the 1 of a switch, would be found inside most words.
    ends.some((end) => (end.length < 4 ? word.split(/\W/).includes(end) : word.includes(end))) ||
    /\*\*\*|\bsk-|(?=[\w+=-]{0,31}\d)[\w+=-]{32}/.test(word);
  const text = innerMessage(detail.slice(0, 8000))
    .replace(/^\d{3}\b:? ?(status code \(no body\))?/, '')
    .replace(/^(Connection error\.|fetch failed): /, '')
    .replace(/<[^]*>/, ' ')
    .replace(/\b(https?:\/\/)(?:[^\s/]*@)?([^\s/?#"')]+)[^\s"')]*/gi, '$1$2')
    .replace(/\b(Bearer|Basic) \S+/g, `$1 ${HIDDEN}`)
    .replace(/\S+/g, (word) => (isSecret(word) ? HIDDEN : word))
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '');
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : text;
}

/** The sentence inside an error's JSON body, which Google wraps twice. */
function innerMessage(detail: string): string {
  const quoted = /"message": ?("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})+")/u.exec(detail)?.[1];
  return quoted ? innerMessage(String(JSON.parse(quoted))) : detail;
}
