import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Params, Session } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';

/**
 * One agent's tools as an MCP server. The SDK's low-level server fits, since the tools come with their JSON Schemas
 * and check their own arguments.
 */
export function mcpServer(request: Session['request'], grant: Params<'tools'>): Server {
  const server = new Server({ name: 'vaultroom', version: VERSION }, { capabilities: { tools: {} } });

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const { tools } = await request('tools', grant);
    return {
      tools: tools.map(({ name, title, description, readOnly, input, output }) => ({
        name,
        title,
        description,
        inputSchema: input,
        outputSchema: output,
        annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
      })),
    };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { text, image, structured, isError } = await request(
      'callTool',
      {
        ...grant,
        name: params.name,
        args: params.arguments ?? {},
      },
      signal,
    );
    const images = image ? [{ type: 'image', ...image }] : [];
    return { content: [{ type: 'text', text }, ...images], structuredContent: structured, isError };
  });
  return server;
}
