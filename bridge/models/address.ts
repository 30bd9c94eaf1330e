const EXAMPLE = 'such as http://localhost:11434/v1';

/**
 * A server's address as people type or paste it, in one spelling. Errors never quote it, since it may hold a password.
 * `source` names where it came from.
 */
export function parseAddress(typed: string, source: string): string {
  const text = typed.trim();
  const nearby = /^(localhost|[\d.]+|\[.*\]|[^/]*:\d+)(\/|$)/i.test(text);
  const full = text.includes('://') ? text : `${nearby ? 'http' : 'https'}://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || /^https?$/.test(url.hostname) || text.startsWith('/')) {
    throw new Error(`${source} is not an http or https address. Give one ${EXAMPLE}.`);
  }
  if (url.username || url.password || url.search) {
    throw new Error(`${source} holds a user name, a password or a query. Give a plain address, and the key apart.`);
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
}

/** The address as the client for a wire format wants it: some add the API's version themselves, and some do not. */
export function baseUrlFor(api: string, address: string): string {
  switch (api) {
    case 'openai-completions':
    case 'openai-responses':
      return new URL(address).pathname === '/' ? `${address}/v1` : address;
    case 'anthropic-messages':
    case 'mistral-conversations':
      return address.replace(/\/v1$/, '');
    case 'google-generative-ai':
      return /\/v\d\w*$/.test(address) ? address : `${address}/v1beta`;
    default:
      return address;
  }
}
