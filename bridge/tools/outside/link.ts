import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { checkLimit, LIMITS } from '../../../core/limits.ts';
import { head, oneLine } from '../../../core/text.ts';
import { VERSION } from '../../../core/version.ts';
import type { Definition } from './definition.ts';
import type { ListedTool } from '../../device/mcp-listings.ts';
import { SCHEDULER } from './names.ts';
import { ProgramTransport } from './program-transport.ts';
import { callResult, type CallResult } from './result.ts';
import { plainSchema } from './schema.ts';
import { hideInFailure, hideInResult } from './secrets.ts';

const PING_MS = 3000;
const LONGEST_DESCRIPTION = 2000;
/** Less than is kept of a program's errors, since a key that was cut in two at their start cannot be recognised. */
const LAST_WORDS = 2000;
const TIMED_OUT: number = ErrorCode.RequestTimeout;

// Looser than the SDK's, which gives up the whole listing over one odd tool.
const text = z.string().optional().catch(undefined);
const hint = z.boolean().optional().catch(undefined);
const page = z.object({ tools: z.array(z.unknown()), nextCursor: text });
const offeredTool = z.object({
  name: z.string().min(1),
  title: text,
  description: text,
  inputSchema: z.unknown().optional(),
  annotations: z.object({ title: text, readOnlyHint: hint, destructiveHint: hint }).optional().catch(undefined),
});

interface LinkParts {
  definition: Definition;
  /** For a program to run in. */
  folder: string;
  env: NodeJS.ProcessEnv;
  onToolsChanged(): void;
}

/** One connection to a server. Show its errors only through `explain`. */
export class Link {
  isClosed = false;
  readonly #parts: LinkParts;
  readonly #client = new Client({ name: 'vaultroom', version: VERSION });
  readonly #transport: ProgramTransport | StreamableHTTPClientTransport;
  #pinging: Promise<boolean> | undefined;

  constructor(parts: LinkParts) {
    const { definition, folder, env } = (this.#parts = parts);
    this.#transport =
      'url' in definition
        ? new StreamableHTTPClientTransport(new URL(definition.url), { requestInit: { headers: definition.headers } })
        : new ProgramTransport(definition, folder, env);
    this.#client.onclose = () => void (this.isClosed = true);
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => parts.onToolsChanged());
  }

  async open(): Promise<void> {
    await this.#client.connect(this.#transport, { timeout: LIMITS.SERVER_START_SECONDS * 1000 });
    // A call whose stream broke would otherwise wait out its time.
    this.#client.onerror = (error) => void (error.message.startsWith('SSE stream disconnected') && this.isAlive());
  }

  async list(): Promise<ListedTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const [found, cursors] = [new Map<string, ListedTool>(), new Set<string>()];
    const timeout = LIMITS.SERVER_WAIT_SECONDS * 1000;
    for (let cursor: string | undefined; ;) {
      const { tools, nextCursor } = await this.#client.request({ method: 'tools/list', params: { cursor } }, page, {
        timeout,
      });
      for (const tool of tools.flatMap((one) => offeredTool.safeParse(one).data ?? []))
        if (!this.#isPassedOn(tool.name)) found.set(tool.name, this.#listed(tool));
      checkLimit('SERVER_TOOLS', Math.max(found.size, cursors.size), 'Its list', 'Set it to offer fewer tools.');
      if (!nextCursor || cursors.has(nextCursor)) return [...found.values()];
      cursors.add((cursor = nextCursor));
    }
  }

  async call(name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<CallResult> {
    // The SDK never lets go of a signal, and would cancel finished calls when the turn is stopped later.
    const call = new AbortController();
    const stop = () => call.abort('Stopped');
    signal?.throwIfAborted();
    signal?.addEventListener('abort', stop);
    const timeout = (this.#parts.definition.timeoutSeconds ?? LIMITS.SERVER_CALL_SECONDS) * 1000;
    const options = { timeout, maxTotalTimeout: 10 * timeout, resetTimeoutOnProgress: true, onprogress() {} };
    return this.#client
      .request({ method: 'tools/call', params: { name, arguments: args } }, callResult, {
        ...options,
        signal: call.signal,
      })
      .finally(() => signal?.removeEventListener('abort', stop));
  }

  /** Closes the link when the server does not answer. An error is an answer. */
  isAlive(): Promise<boolean> {
    return (this.#pinging ??= this.#client
      .ping({ timeout: PING_MS })
      .then(
        () => true,
        (error: unknown) => !this.isClosed && error instanceof McpError && error.code !== TIMED_OUT,
      )
      .then((isAlive) => {
        this.#pinging = undefined;
        if (!isAlive) void this.close();
        return isAlive;
      }));
  }

  /** Whether the server refused the request unread, because it has forgotten this session. */
  isForgotten(error: unknown): boolean {
    const hasSession = this.#transport instanceof StreamableHTTPClientTransport && !!this.#transport.sessionId;
    return hasSession && error instanceof StreamableHTTPError && (error.code === 404 || error.code === 400);
  }

  explain(error: unknown): string {
    const quote = (said: string) => oneLine(hideInFailure(this.#parts.definition, said), 500);
    const transport = this.#transport;
    if (transport instanceof ProgramTransport && transport.ending) {
      const lines = hideInFailure(this.#parts.definition, transport.stderr)
        .slice(-LAST_WORDS)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
      const said = lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.slice(-3).join(' ');
      return said ? `${transport.ending} It said: ${quote(said)}` : transport.ending;
    }
    if (error instanceof McpError && error.code === TIMED_OUT) return 'It did not answer in time.';
    if (error instanceof StreamableHTTPError && (error.code ?? 0) >= 400) {
      const isRefusal = error.code === 401 || error.code === 403;
      const fix = isRefusal
        ? 'Check the key in its headers; signing in by browser is not supported'
        : 'Check its address';
      return `It answered with HTTP ${error.code}. ${fix}.`;
    }
    if (error instanceof TypeError && error.cause)
      return `It cannot be reached (${quote(messageOf(codeOf(error.cause) ?? error.cause))}). Check its address, and that it runs.`;
    return error instanceof z.core.$ZodError || error instanceof SyntaxError
      ? 'Its answer is not MCP.'
      : quote(messageOf(error));
  }

  async close(): Promise<void> {
    const wasOpen = !this.isClosed;
    this.isClosed = true;
    if (wasOpen && this.#transport instanceof StreamableHTTPClientTransport)
      await Promise.race([
        this.#transport.terminateSession().catch(() => undefined),
        sleep(500, undefined, { ref: false }),
      ]);
    await this.#transport.close();
  }

  /** A Vaultroom passes on the tools of its own servers, among which this one may be. */
  #isPassedOn(tool: string): boolean {
    return (
      this.#client.getServerVersion()?.name === 'vaultroom' && tool.includes('__') && !tool.startsWith(`${SCHEDULER}__`)
    );
  }

  #listed({ name, title, description = '', inputSchema, annotations }: z.output<typeof offeredTool>): ListedTool {
    const readOnly = annotations?.readOnlyHint === true;
    const hide = (words: string) => hideInResult(this.#parts.definition, words);
    return {
      name,
      title: oneLine(hide(title ?? annotations?.title ?? name), 80),
      description: head(hide(description), LONGEST_DESCRIPTION),
      readOnly,
      destructive: !readOnly && annotations?.destructiveHint !== false,
      input: plainSchema(inputSchema),
    };
  }
}
