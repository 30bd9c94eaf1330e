// The two ways that other programs talk to the built bridge.
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { socketUrl } from '../../core/device-folder.ts';
import { SocketSession } from '../../core/socket-session.ts';
import { parseTranscript } from '../../core/transcript.ts';
import { BRIDGE, NODE } from './command.ts';
import { readFiles } from './folders.ts';

/** The SDK's client on `vaultroom mcp`. `call` gives `{text, isError}` and the structured result's fields. */
export async function connectMcp(vault, ...args) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: NODE,
      args: [BRIDGE, 'mcp', '--vault', vault.folder, ...args],
      env: process.env,
    }),
  );
  // The client checks results against the schemas that it has listed.
  const { tools } = await client.listTools();
  async function call(name, args) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args });
    return { text: content[0].text, isError, ...structuredContent };
  }
  return { tools, call, client };
}

export async function connectSocket(bridge) {
  const socket = new WebSocket(socketUrl(bridge));
  onTestFinished(() => socket.terminate());
  const session = new SocketSession((frame) => socket.send(frame));
  socket.on('message', (data) => session.receive(String(data))).on('close', () => session.closed());
  await once(socket, 'open');
  socket.on('error', () => {});
  const events = [];
  session.subscribe((event) => events.push(event));
  return {
    socket,
    events,
    request: (method, params = {}) => session.request(method, params),
    /** Posts, and gives the replies and notices. */
    async ask(text, params = {}) {
      const { channel, message } = await session.request('post', { text, ...params });
      return (await session.request('answers', { channel, id: message.id })).messages;
    },
  };
}

/** A channel's transcript as it is on disk: its first file, and all its messages. */
export function transcriptOf(vault, channel = 'general') {
  const folder = join(vault.folder, 'Vaultroom/Channels', channel, 'Chat');
  const files = readFiles(folder);
  const messages = Object.values(files).flatMap((text) =>
    parseTranscript(text).flatMap(({ message }) => message ?? []),
  );
  const [[name, text]] = Object.entries(files);
  return { file: join(folder, name), text, messages };
}
