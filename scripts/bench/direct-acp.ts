// A harness driven over ACP with no room around it: the same lockdown, and the SDKs' own client and server.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as acp from '@agentclientprotocol/sdk';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { ProcessTree } from '../../bridge/device/process-tree.ts';
import { SERVER, type Setting } from '../../bridge/harness/acp/recipe.ts';
import { RECIPES } from '../../bridge/harness/acp/recipes/recipes.ts';
import type { ToolListing } from '../../core/protocol.ts';

export interface Direct {
  /** Milliseconds to the first token of a new session: from opening it, and from sending the prompt. */
  turn(text: string): Promise<{ fromOpen: number; fromPrompt: number }>;
  close(): Promise<void>;
}

export async function startDirect(
  id: keyof typeof RECIPES,
  given: Pick<Setting, 'program' | 'env' | 'model' | 'system'>,
  tools: ToolListing[],
  folder: string,
): Promise<Direct> {
  const recipe = RECIPES[id];
  const folders = { home: join(folder, 'home'), scratch: join(folder, 'scratch'), cwd: join(folder, 'empty') };
  for (const path of Object.values(folders)) fs.mkdirSync(path, { recursive: true });
  const setting = { ...given, ...folders, tools: tools.map(({ name }) => name) };
  const tree = new ProcessTree(await recipe.launch(setting), folders.cwd, folder);
  const server = await listTools(tools);

  let firstToken: number | undefined;
  const { agent } = acp
    .client({ name: 'bench' })
    .onNotification(acp.methods.client.session.update, ({ params }) => {
      if (params.update.sessionUpdate === 'agent_message_chunk') firstToken ??= performance.now();
    })
    .connect(acp.ndJsonStream(tree.input, tree.output));
  const { initialize, session: SESSION } = acp.methods.agent;
  const { agentCapabilities = {} } = await agent.request(initialize, { protocolVersion: acp.PROTOCOL_VERSION });
  const { meta, modeId } = recipe.session(setting);

  return {
    async turn(text) {
      const mcpServers: acp.McpServer[] = [{ type: 'http', name: SERVER, url: server.url, headers: [] }];
      const opening = performance.now();
      const { sessionId, modes } = await agent.request(SESSION.new, { cwd: folders.cwd, mcpServers, _meta: meta });
      if (modeId && modeId !== modes?.currentModeId) await agent.request(SESSION.setMode, { sessionId, modeId });
      firstToken = undefined;
      const prompting = performance.now();
      await agent.request(SESSION.prompt, { sessionId, prompt: [{ type: 'text', text }] });
      if (agentCapabilities.sessionCapabilities?.close) await agent.request(SESSION.close, { sessionId });
      if (firstToken === undefined) throw new Error(`${id} gave no text: ${tree.errors}`);
      return { fromOpen: firstToken - opening, fromPrompt: firstToken - prompting };
    },
    close: () => (server.close(), tree.end()),
  };
}

/** An MCP server that offers the tools. The model calls none. */
async function listTools(listings: ToolListing[]): Promise<{ url: string; close(): void }> {
  const tools = listings.map(({ name, description, input }) => ({ name, description, inputSchema: input }));
  const http = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const server = new Server({ name: SERVER, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    void server.connect(transport).then(() => transport.handleRequest(request, response));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const address = http.address();
  return {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}/mcp`,
    close: () => http.close().closeAllConnections(),
  };
}
