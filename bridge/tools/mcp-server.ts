import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ToolListing, ToolResult } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';

/** A toolbox, in this process or behind the bridge's socket. */
export interface ServedTools {
  list(): ToolListing[] | Promise<ToolListing[]>;
  call(name: string, args: unknown, signal: AbortSignal): Promise<ToolResult>;
}

/**
 * One agent's tools as an MCP server. The SDK's low-level server fits, since the tools come with their JSON Schemas
 * and check their own arguments.
 */
export function serveTools(tools: ServedTools): Server {
  const server = new Server({ name: 'vaultroom', version: VERSION }, { capabilities: { tools: {} } });

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await tools.list()).map(({ name, title, description, readOnly, input, output }) => ({
      name,
      title,
      description,
      inputSchema: input,
      outputSchema: output,
      annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { text, image, structured, isError } = await tools.call(params.name, params.arguments ?? {}, signal);
    const images = image ? [{ type: 'image', ...image }] : [];
    return { content: [{ type: 'text', text }, ...images], structuredContent: structured, isError };
  });
  return server;
}
