import type { Api, Model, SimpleStreamOptions } from '@earendil-works/pi-ai';
import { variable } from './connection.ts';

/** `fetch` that follows no redirect, which would take the prompt and most key headers to another address. */
export const fetchInPlace: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'manual' });

/**
 * `options`, with a `fetch` that keeps what was meant for one address from reaching another.
 * `addressee` is the provider whose variables were given for this address, if any.
 */
export function guardRequest(
  options: SimpleStreamOptions,
  model: Model<Api>,
  env: NodeJS.ProcessEnv,
  addressee?: string,
): SimpleStreamOptions {
  // The AWS client takes no `fetch`, and follows no redirects. Pi leaves the tools out to forbid their use, and
  // Bedrock refuses tool results without them.
  if (model.api === 'bedrock-converse-stream') return { ...options, toolChoice: undefined };
  const foreign = Object.entries(headersFromVariables(env)).flatMap(([provider, headers]) =>
    provider === addressee ? [] : headers,
  );
  return {
    ...options,
    onResponse: undefined,
    async fetch(input, init) {
      const headers = new Headers(init?.headers);
      for (const [name, value] of foreign) if (headers.get(name) === value) headers.delete(name);
      const response = await fetchInPlace(input, { ...init, headers });
      // Reported from here because Google's client drops the headers, Retry-After among them.
      await options.onResponse?.({ status: response.status, headers: Object.fromEntries(response.headers) }, model);
      return response;
    },
  };
}

/** What the OpenAI and Anthropic clients add to every request, whichever provider Pi is using them for. */
function headersFromVariables(env: NodeJS.ProcessEnv): Record<string, [string, string | undefined][]> {
  const listedIn = (name: string) =>
    Array.from(
      (env[name] ?? '').matchAll(/^ *([\w-]+) *:(.*)$/gm),
      ([, header = '', value]): [string, string | undefined] => [header, value?.trim()],
    );
  return {
    anthropic: listedIn('ANTHROPIC_CUSTOM_HEADERS'),
    openai: [
      ...listedIn('OPENAI_CUSTOM_HEADERS'),
      ['OpenAI-Organization', variable(env, 'OPENAI_ORG_ID')],
      ['OpenAI-Project', variable(env, 'OPENAI_PROJECT_ID')],
    ],
  };
}
