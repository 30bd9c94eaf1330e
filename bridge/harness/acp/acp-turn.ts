import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { TurnOutcome, TurnRequest } from '../harness.ts';
import type { AgentProcess, Link } from './agent-process.ts';
import type { Recipe, Setting } from './recipe.ts';
import { mcpServerOf, modelChoice, promptBlocks } from './session.ts';
import type { Pass, ToolServer } from './tool-server.ts';
import { type Circumstances, type Ending, failed, silence, troubleOf } from './trouble.ts';
import { TurnTools } from './turn-tools.ts';
import { Updates } from './updates.ts';

const { session: SESSION } = acp.methods.agent;
/** Calls past the limit are refused, with advice to answer. After this many of them the turn is ended. */
const REFUSED_CALLS = 10;

export interface TurnParts extends Link {
  running: AgentProcess;
  recipe: Recipe;
  setting: Setting;
  server: ToolServer;
  timing: { stallMs: number; cancelMs: number };
}

/** One turn, in a session of its own on a process that is ready. */
export class AcpTurn {
  readonly #request: TurnRequest;
  readonly #parts: TurnParts;
  readonly #tools: TurnTools;
  readonly #updates: Updates;
  /** Aborts when we end the turn ourselves. */
  readonly #cut = new AbortController();
  #cutAs: Ending | undefined;
  #stallTimer: NodeJS.Timeout | undefined;
  #pass: Pass | undefined;
  #sessionId: string | undefined;
  #conversation: Promise<Ending> | undefined;
  #calls = 0;

  constructor(request: TurnRequest, parts: TurnParts) {
    this.#request = request;
    this.#parts = parts;
    this.#updates = new Updates(
      (progress) => request.onProgress(progress),
      // A known program has no tools but ours.
      (call) => !!parts.setting.program.recipe || this.#allows({ sessionId: '', toolCall: call, options: [] }),
      parts.setting.program.recipe === 'codex',
    );
    this.#tools = new TurnTools(request.tools, (phase) => this.#onCall(phase));
  }

  async run(): Promise<TurnOutcome> {
    const { signal } = this.#request;
    const { running, timing } = this.#parts;
    // What it printed in an earlier turn may be of another channel.
    if (running.tree) running.tree.errors = '';
    const stop = () => this.#end({ end: 'stopped' });
    const cut = new Promise<Ending>((resolve) => {
      this.#cut.signal.addEventListener('abort', () => resolve(this.#cutAs ?? { end: 'stopped' }));
    });
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    this.#stallTimer = setTimeout(() => {
      if (this.#tools.pending > 0) this.#stallTimer?.refresh();
      else this.#end(silence(running.tree?.errors ?? '', this.#circumstances));
    }, timing.stallMs);

    this.#conversation = this.#converse().catch((error: unknown) => this.#trouble(error));
    const ending = await Promise.race([cut, this.#conversation]);
    signal.removeEventListener('abort', stop);
    running.listener = undefined;
    this.#pass?.revoke();
    await this.#tools.finish();
    clearTimeout(this.#stallTimer);
    return { ...ending, text: this.#updates.reply.text, usage: this.#updates.reply.usage };
  }

  /** Closes the session after `run`. A process that does not let go of it in time is ended. */
  async tidy(): Promise<void> {
    const { running, agent, capabilities, timing } = this.#parts;
    const close = async () => {
      await this.#conversation;
      if (!this.#sessionId || !capabilities.sessionCapabilities?.close) return true;
      await agent.request(SESSION.close, { sessionId: this.#sessionId });
      running.sessions--;
      return true;
    };
    const isTidy = await Promise.race([close().catch(() => false), sleep(timing.cancelMs, false, { ref: false })]);
    if (!isTidy) void running.end();
  }

  async #converse(): Promise<Ending> {
    const { running, agent, capabilities, recipe, setting, server } = this.#parts;
    const { meta, modeId, hasSystem } = recipe.session(setting);
    if (setting.tools.length > 0) this.#pass = await server.admit(this.#tools);
    if (this.#cutAs) this.#pass?.revoke();
    const mcpServers = this.#pass ? [mcpServerOf(this.#pass, capabilities)] : [];
    running.sessions++;
    const session = await agent.request(SESSION.new, { cwd: setting.cwd, mcpServers, _meta: meta });
    const { sessionId } = session;
    this.#sessionId = sessionId;
    if (modeId && modeId !== session.modes?.currentModeId) await agent.request(SESSION.setMode, { sessionId, modeId });
    // The known programs get theirs from their recipe.
    if (setting.model && !setting.program.recipe)
      await agent.request(SESSION.setConfigOption, modelChoice(session, setting.model));
    if (this.#cutAs) return this.#cutAs;

    running.listener = {
      sessionId,
      update: (update) => {
        this.#stallTimer?.refresh();
        this.#updates.add(update);
      },
      allows: (request) => this.#allows(request),
    };
    const prompt = promptBlocks(this.#request.prompt, hasSystem, capabilities);
    // Updates that came just before the answer are still on their way to the listener.
    const response = await agent.request(SESSION.prompt, { sessionId, prompt }).finally(nextTick);
    // Claude Code works out a price under a subscription too.
    this.#updates.end(response, setting.program.recipe !== 'claude' || !!running.env.ANTHROPIC_API_KEY);
    if (this.#updates.complaint) throw new acp.RequestError(0, this.#updates.complaint);
    return this.#ending(response);
  }

  #ending({ stopReason }: acp.PromptResponse): Ending {
    const { name } = this.#parts.setting.program;
    if (stopReason === 'end_turn') return { end: 'done' };
    if (stopReason === 'max_tokens') return { end: 'length' };
    if (stopReason === 'refusal') return failed(`${name}'s model refused to answer. Reword the message.`);
    return failed(`${name} gave up before it had finished. Retry, or ask for less at a time.`);
  }

  #trouble(error: unknown): Promise<Ending> {
    const { reply } = this.#updates;
    // Claude Code first sends an error as the model's text, where a key in it would not be hidden.
    if (!this.#cutAs && messageOf(error).includes(reply.latest.trim())) reply.rewind();
    return troubleOf(error, this.#parts.running, this.#circumstances);
  }

  get #circumstances(): Circumstances {
    const { running, recipe, setting } = this.#parts;
    return {
      program: setting.program,
      signIn: recipe.signIn(setting),
      secrets: [...running.secrets, ...(this.#pass ? [this.#pass.token] : [])],
      resetsAt: this.#updates.resetsAt,
    };
  }

  #allows(request: acp.RequestPermissionRequest): boolean {
    const { recipe, setting } = this.#parts;
    return setting.tools.length > 0 && recipe.allows(request, this.#updates.calls.get(request.toolCall.toolCallId));
  }

  #onCall(phase: 'begins' | 'ends'): void {
    this.#stallTimer?.refresh();
    if (phase === 'ends' || ++this.#calls <= LIMITS.TOOL_CALLS_PER_TURN + REFUSED_CALLS) return;
    this.#end(
      failed(
        `${this.#parts.setting.program.name} kept calling tools past the limit TOOL_CALLS_PER_TURN (${LIMITS.TOOL_CALLS_PER_TURN}), and gave no answer. Ask for less at a time.`,
      ),
    );
  }

  #end(ending: Ending): void {
    this.#cutAs ??= ending;
    this.#cut.abort();
    const { agent, running } = this.#parts;
    const { listener } = running;
    if (listener) agent.notify(SESSION.cancel, { sessionId: listener.sessionId }).catch(() => undefined);
  }
}
