import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Params, Session } from '../../core/protocol.ts';
import { serveTools } from '../tools/mcp-server.ts';

/** One agent's tools, asked of the bridge, as an MCP server. */
export function mcpServer(request: Session['request'], grant: Params<'tools'>): Server {
  return serveTools({
    list: async () => (await request('tools', grant)).tools,
    call: (name, args, signal) => request('callTool', { ...grant, name, args }, signal),
  });
}
