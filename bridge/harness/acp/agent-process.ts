import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import * as acp from '@agentclientprotocol/sdk';
import { VERSION } from '../../../core/version.ts';
import { type Exit, ProcessTree } from './process-tree.ts';
import type { Recipe, Setting } from './recipe.ts';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;

/** The turn that a process is serving. */
export interface Listener {
  sessionId: string;
  update(update: acp.SessionUpdate): void;
  allows(request: acp.RequestPermissionRequest): boolean;
}

/**
 * One running program, spoken to over ACP. It serves one turn at a time, because opencode, for one, shares its MCP
 * servers between sessions: two turns at once would share a token.
 */
export class AgentProcess {
  readonly folders: Pick<Setting, 'home' | 'scratch' | 'cwd'>;
  /** Rejects when the program does not speak our version of ACP. */
  readonly ready: Promise<acp.AgentCapabilities>;
  /** Settles when it is no longer of use, with how it exited if it did so by itself. */
  readonly gone: Promise<Exit>;
  readonly env: NodeJS.ProcessEnv;
  readonly startedAt = Date.now();
  listener: Listener | undefined;
  isReady = false;
  /** Sessions that it still holds. */
  sessions = 0;
  readonly #tree: ProcessTree;
  readonly #connection: acp.ClientConnection;

  static async start(recipe: Recipe, setting: Omit<Setting, 'scratch' | 'cwd'>): Promise<AgentProcess> {
    fs.mkdirSync(setting.home, { recursive: true, mode: 0o700 });
    const folder = fs.mkdtempSync(join(dirname(setting.home), 'run-'));
    const folders = { home: setting.home, scratch: join(folder, 'scratch'), cwd: join(folder, 'empty') };
    try {
      fs.mkdirSync(folders.scratch);
      fs.mkdirSync(folders.cwd);
      const { command, args, env } = await recipe.launch({ ...setting, ...folders });
      const own = { ...env, ...unproxied(env), PWD: folders.cwd };
      return new AgentProcess(new ProcessTree({ command, args, env: own }, folders.cwd, folder), folders, own);
    } catch (error) {
      fs.rmSync(folder, { recursive: true, force: true });
      throw error;
    }
  }

  private constructor(tree: ProcessTree, folders: AgentProcess['folders'], env: NodeJS.ProcessEnv) {
    this.#tree = tree;
    this.folders = folders;
    this.env = env;
    const { session } = acp.methods.client;
    const listenerOf = (sessionId: string) => (this.listener?.sessionId === sessionId ? this.listener : undefined);
    this.#connection = acp
      .client({ name: 'vaultroom' })
      .onNotification(session.update, ({ params }) => listenerOf(params.sessionId)?.update(params.update))
      .onRequest(session.requestPermission, ({ params }) => {
        // Never "always": the program would remember it past this turn.
        const wanted = listenerOf(params.sessionId)?.allows(params) ? 'allow_once' : 'reject_once';
        const optionId = params.options.find(({ kind }) => kind === wanted)?.optionId;
        return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
      })
      .connect(acp.ndJsonStream(tree.input, tree.output));
    this.gone = tree.exited;
    void Promise.race([tree.exited, this.#connection.closed]).then(() => this.end());
    this.ready = this.#initialize();
    this.ready.catch(() => this.end());
  }

  get agent(): acp.ClientContext {
    return this.#connection.agent;
  }

  get isAlive(): boolean {
    return !this.#connection.signal.aborted;
  }

  get errors(): string {
    return this.#tree.errors;
  }

  get secrets(): string[] {
    return Object.entries(this.env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? value : []));
  }

  end(): Promise<void> {
    this.#connection.close();
    return this.#tree.end();
  }

  async #initialize(): Promise<acp.AgentCapabilities> {
    const { protocolVersion, agentCapabilities } = await this.agent.request(acp.methods.agent.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'vaultroom', version: VERSION },
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new acp.RequestError(
        0,
        `it speaks version ${protocolVersion} of ACP, and Vaultroom version ${acp.PROTOCOL_VERSION}`,
      );
    this.isReady = true;
    return agentCapabilities ?? {};
  }
}

/** A proxy cannot reach the room's tools, and must not see their token. */
function unproxied(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const given = env.no_proxy ?? env.NO_PROXY;
  const hosts = given === '*' ? given : [given, '127.0.0.1'].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
