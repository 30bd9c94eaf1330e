// For a scripted model that starts subagents and jobs.
import { vi } from 'vitest';

export const agentNote = (properties) => ({
  'Vaultroom/Agents/assistant.md': `---\nname: Assistant\n${properties}\n---\n`,
});

/** The text of the message that a request answers. */
export function askedIn({ prompt }) {
  return prompt.endsWith('</message>')
    ? prompt.slice(prompt.lastIndexOf('<message ')).split('\n').slice(1, -1).join('\n')
    : prompt.split('\n').at(-1);
}

export const isTask = ({ prompt }) => prompt.includes('You are a subagent.');
export const toolsOf = ({ body }) => (body.tools ?? []).map((tool) => tool.function.name);
/** Makes the calls, then replies. */
export const calls = ({ toolResults }, tools, reply) => (toolResults.length === 0 ? { tools } : reply);
export const until = (check) => vi.waitFor(check, 20_000);

export function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return { opened: promise, open: resolve };
}
