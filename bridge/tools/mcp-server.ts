import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ToolListing, ToolResult } from '../../core/protocol.ts';
import { VERSION } from '../../core/version.ts';

/** A toolbox, in this process or behind the bridge's socket. */
export interface ServedTools {
  list(): ToolListing[] | Promise<ToolListing[]>;
  call(name: string, args: unknown, signal: AbortSignal): Promise<ToolResult>;
}

interface Options {
  instructions?: string;
  /**
   * Whether to give output schemas and structured results. Claude Code, Codex and VS Code then show their model
   * nothing else, so a harness, whose model should read what Pi's does, goes without.
   */
  structured?: boolean;
  /** Whether the caller sends notice of changes to the list. */
  listChanged?: boolean;
}

/**
 * One agent's tools as an MCP server. The SDK's low-level server fits, since the tools come with their JSON Schemas
 * and check their own arguments.
 */
export function serveTools(tools: ServedTools, { instructions, structured, listChanged }: Options = {}): Server {
  const server = new Server(
    { name: 'vaultroom', title: 'Vaultroom', version: VERSION },
    { capabilities: { tools: { listChanged } }, instructions },
  );

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await tools.list()).map((tool) => ({
      name: tool.name,
      title: tool.title,
      description: tool.description,
      inputSchema: tool.input,
      outputSchema: structured ? tool.output : undefined,
      annotations: annotationsOf(tool),
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const result = await tools.call(params.name, params.arguments ?? {}, signal);
    const { text, image, isError } = result;
    const content = [{ type: 'text', text }, ...(image ? [{ type: 'image', ...image }] : [])];
    return { content, structuredContent: structured ? result.structured : undefined, isError };
  });
  return server;
}

/** Every hint is given, since MCP takes a tool that gives none for destructive and open-world. */
function annotationsOf({ title, readOnly, destructive = false, idempotent = false, openWorld = false }: ToolListing) {
  return {
    title,
    readOnlyHint: readOnly,
    destructiveHint: destructive,
    idempotentHint: readOnly || idempotent,
    openWorldHint: openWorld,
  };
}
