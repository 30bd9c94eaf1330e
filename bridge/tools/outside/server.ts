import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.ts';
import type { McpServer } from '../../../core/mcp-server-protocol.ts';
import type { Device } from '../../device/device.ts';
import type { Definition } from './definition.ts';
import type { Link } from './link.ts';
import { readListed, serverFolder, writeListed, type Listed, type ListedTool } from '../../device/mcp-listings.ts';
import type { CallResult } from './result.ts';

export interface ServerParts {
  device: Device;
  env: NodeJS.ProcessEnv;
  timing: { waitMs: number; retryMs: number; idleMs: number };
}

/** Between listings, for a server that announces changes without end. */
const RELIST_MS = 1000;
const NO_TOOLS: ListedTool[] = [];

/** One server: started by the first call, closed when idle, and left alone for a while after it has failed. */
export class Server {
  readonly name: string;
  readonly identity: string;
  readonly definition: Definition;
  readonly #parts: ServerParts;
  #listed: Listed;
  #link: Link | undefined;
  #starting: Promise<Link> | undefined;
  #startedAt = 0;
  #retryAt = 0;
  #relisting: Promise<void> | undefined;
  #isStale = false;
  #calls = 0;
  #idle: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parts: ServerParts, name: string, identity: string, definition: Definition) {
    [this.#parts, this.name, this.identity, this.definition] = [parts, name, identity, definition];
    this.#listed = readListed(parts.device, identity);
  }

  /** The same array, until they are listed again. */
  get tools(): ListedTool[] {
    return this.#listed.tools ?? NO_TOOLS;
  }

  get status(): Pick<McpServer, 'state' | 'problem'> {
    const { problem } = this.#listed;
    if (this.#starting) return { state: 'starting' };
    return problem ? { state: 'failed', problem } : { state: this.#link?.isClosed === false ? 'connected' : 'idle' };
  }

  /** With no tools listed, no call would ever start it. Nobody waits for this. */
  discover(): void {
    if (!this.#listed.tools && !this.#starting && Date.now() >= this.#retryAt) this.#start().catch(() => undefined);
  }

  /** Tries it now, whatever happened before. `status` has the outcome. */
  async check(): Promise<void> {
    if (!this.#starting && this.#link?.isClosed === false && (await this.#link.isAlive())) return this.#relist();
    await this.#start().catch(() => undefined);
  }

  /** Resolves once `tools` are those of the running server. All calls together wait only so long for one start. */
  async ready(signal?: AbortSignal): Promise<Link> {
    if (!this.#starting && this.#link?.isClosed === false) return this.#link;
    if (!this.#starting && Date.now() < this.#retryAt) throw this.#unavailable();
    const starting = this.#start();
    const left = Math.max(0, this.#startedAt + this.#parts.timing.waitMs - Date.now());
    return new Promise((resolve, reject) => {
      const end = (why: string) => () => reject(new Error(why));
      const late = end(`The MCP server ${this.name} has not started yet (SERVER_WAIT_SECONDS). Go on without it.`);
      const [timer, stop] = [setTimeout(late, left), end('The call was stopped.')];
      signal?.addEventListener('abort', stop);
      void starting.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', stop);
      });
    });
  }

  async call(tool: string, args: Record<string, unknown>, signal?: AbortSignal, mayRepeat = true): Promise<CallResult> {
    const link = await this.ready(signal);
    this.#calls++;
    try {
      return await link.call(tool, args, signal);
    } catch (error) {
      if (signal?.aborted)
        throw new Error('The call was stopped. The server may have done some of it.', { cause: error });
      if (mayRepeat && link.isForgotten(error)) {
        void link.close();
        return await this.call(tool, args, signal, false);
      }
      const why = link.explain(error);
      // One that has exited is started by the next call. One that hangs would make that call wait too.
      if (!link.isClosed && !(await link.isAlive())) this.#fail(why);
      throw new Error(`The call to the MCP server ${this.name} failed. ${why}`, { cause: error });
    } finally {
      this.#calls--;
      this.#closeWhenIdle();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#idle);
    await this.#link?.close();
  }

  #start(): Promise<Link> {
    return (this.#starting ??= this.#open().finally(() => (this.#starting = undefined)));
  }

  async #open(): Promise<Link> {
    this.#startedAt = Date.now();
    const { Link } = await import('./link.ts');
    if (this.#isClosed) throw new Error(`The MCP server ${this.name} was changed or removed, so this was not done.`);
    const { device, env } = this.#parts;
    const folder = serverFolder(device, this.name);
    const link = new Link({ definition: this.definition, folder, env, onToolsChanged: () => void this.#relist() });
    this.#link = link;
    try {
      await link.open();
      this.#keep({ tools: await link.list() });
    } catch (error) {
      this.#fail(link.explain(error));
      void link.close();
      throw this.#unavailable();
    }
    this.#retryAt = 0;
    this.#closeWhenIdle();
    return link;
  }

  /** Changes that are announced during a listing lead to one more. */
  #relist(): Promise<void> {
    this.#isStale = true;
    const relist = async () => {
      const link = await (this.#starting ?? this.#link);
      while (this.#isStale && link) {
        this.#isStale = false;
        const tools = await link.list().catch((error: unknown) => Promise.reject(new Error(link.explain(error))));
        this.#keep({ tools });
        if (this.#isStale) await sleep(RELIST_MS, undefined, { ref: false });
      }
    };
    return (this.#relisting ??= relist()
      .catch((error: unknown) => this.#log(messageOf(error)))
      .finally(() => (this.#relisting = undefined)));
  }

  #fail(problem: string): void {
    this.#retryAt = Date.now() + this.#parts.timing.retryMs;
    if (problem !== this.#listed.problem) this.#log(problem);
    this.#keep({ ...this.#listed, problem });
  }

  #log(problem: string): void {
    if (!this.#isClosed) this.#parts.device.log(`MCP server ${this.name}`, problem);
  }

  #unavailable(): Error {
    return new Error(
      `The MCP server ${this.name} is not available. ${this.#listed.problem ?? ''} Go on without it, and say so.`,
    );
  }

  #keep(listed: Listed): void {
    if (this.#isClosed) return;
    this.#listed = listed;
    writeListed(this.#parts.device, this.identity, listed);
  }

  #closeWhenIdle(): void {
    clearTimeout(this.#idle);
    const close = () => void (this.#calls === 0 && !this.#starting && this.#link?.close());
    this.#idle = setTimeout(close, this.#parts.timing.idleMs).unref();
  }
}
