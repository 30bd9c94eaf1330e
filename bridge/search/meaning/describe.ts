import type { Result } from '../../../core/protocol.ts';

/** The state of search by meaning, in a line for people. */
export function describeMeaning({ model, server, done, total, problem }: Result<'meaning'>): string {
  if (model === undefined) return 'off; "vaultroom meaning --help" says how to turn it on';
  if (problem) return `${model} is not working, so keywords answer alone. ${problem}`;
  const counts = [done, total].map((count) => count.toLocaleString('en')).join(' of ');
  return `${model}, ${server ? `at ${server}` : 'on this machine'}; ${counts} passages embedded`;
}
