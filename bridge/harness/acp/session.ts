// What a program is told at the start of a turn.
import * as acp from '@agentclientprotocol/sdk';
import type { Prompt } from '../harness.ts';
import { unseenImages } from '../unseen-images.ts';
import { SERVER } from './recipe.ts';
import type { Pass } from './tool-server.ts';

/** Every ACP agent takes an MCP server over stdio. This one passes each line on to ours. */
const RELAY = `const { VAULTROOM_TOOLS: url, VAULTROOM_TOOLS_TOKEN: token } = process.env;
const lines = (input) => require('node:readline').createInterface({ input });
const headers = { Authorization: 'Bearer ' + token, 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
lines(process.stdin).on('close', () => process.exit()).on('line', (body) =>
  require('node:http').request(url, { method: 'POST', headers }, (answer) => {
    if (answer.statusCode === 403) process.exit(1);
    lines(answer).on('line', (line) => line.startsWith('data: ') && console.log(line.slice(6)));
  }).end(body));`.replaceAll('\n', ' ');

export function mcpServerOf({ url, token }: Pass, { mcpCapabilities }: acp.AgentCapabilities): acp.McpServer {
  if (mcpCapabilities?.http)
    return { type: 'http', name: SERVER, url, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] };
  const env = [
    { name: 'VAULTROOM_TOOLS', value: url },
    { name: 'VAULTROOM_TOOLS_TOKEN', value: token },
  ];
  return { name: SERVER, command: process.execPath, args: ['-e', RELAY], env };
}

/** Text and images only: a program reads the file behind a `resource_link`, whatever is switched off. */
export function promptBlocks(
  { system, context, message, images }: Prompt,
  hasSystem: boolean,
  { promptCapabilities }: acp.AgentCapabilities,
): acp.ContentBlock[] {
  const attached = promptCapabilities?.image ? images : [];
  const parts = [...(hasSystem ? [] : [system]), ...context, message, ...unseenImages(images.length - attached.length)];
  const text = parts.filter(Boolean).join('\n\n');
  // Programs take these for the start of a command of their own.
  const plain = /^\s*[/$!]/.test(text) ? `Message: ${text}` : text;
  return [{ type: 'text', text: plain }, ...attached.map((image) => ({ type: 'image' as const, ...image }))];
}

/** How to ask a session for `model`, by its id or its name. Throws when the session does not offer it. */
export function modelChoice(
  { sessionId, configOptions }: acp.NewSessionResponse,
  model: string,
): acp.SetSessionConfigOptionRequest {
  const option = configOptions?.find(({ category }) => category === 'model');
  if (option?.type !== 'select') throw new Error(`it offers no choice of model, and the agent asks for ${model}`);
  const offered = option.options.flatMap((entry) => ('options' in entry ? entry.options : entry));
  const chosen = offered.find(({ value }) => value === model) ?? offered.find(({ name }) => name === model);
  if (!chosen) throw new Error(`it has no model ${model}, only ${offered.map(({ value }) => value).join(', ')}`);
  return { sessionId, configId: option.id, value: chosen.value };
}
