import { join } from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import type { Device } from '../../device/device.ts';
import type { Harness, TurnOutcome, TurnRequest } from '../harness.ts';
import { AcpTurn } from './acp-turn.ts';
import { AgentProcess } from './agent-process.ts';
import { PLAIN } from './plain-recipe.ts';
import { Pool } from './pool.ts';
import type { Program } from './recipe.ts';
import { RECIPES } from './recipes/recipes.ts';
import { awaitStart } from './starting.ts';
import { ToolServer } from './tool-server.ts';

const TIMING = {
  startMs: 120_000,
  downloadMs: 20 * 60_000,
  /** How long a program may report nothing, while none of our tools is running. */
  stallMs: 5 * 60_000,
  /** How long it has to give up a turn and close its session, before it is killed. */
  cancelMs: 3000,
  idleMs: 10 * 60_000,
};

export interface AcpOptions {
  program: Program;
  device: Pick<Device, 'path'>;
  env: NodeJS.ProcessEnv;
  /** How a start is going, in words for the person, and undefined once it is over. The turn's progress has it too. */
  onStarting?: (text: string | undefined) => void;
  timing?: Partial<typeof TIMING>;
}

/** Runs turns on one program, over ACP. Nothing is started until the first turn. */
export function createAcpHarness(options: AcpOptions): Harness & { close(): Promise<void> } {
  const { program, device, env, onStarting } = options;
  const timing = { ...TIMING, ...options.timing };
  const recipe = program.recipe ? RECIPES[program.recipe] : PLAIN;
  const home = device.path(join('harnesses', program.id, 'home'));
  const pool = new Pool(timing.idleMs);
  const server = new ToolServer();
  const closing = new AbortController();

  async function run(request: TurnRequest): Promise<TurnOutcome> {
    if (request.signal.aborted) return { end: 'stopped', text: '' };
    const tools = request.tools.list().map(({ name }) => name);
    const wanted = { program, env, home, model: request.model, system: request.prompt.system, tools };
    // A program may keep a server from an earlier session, so a turn without tools never follows one with them.
    const key = JSON.stringify([tools.length > 0, recipe.fixed(wanted)]);
    const running = await pool.take(key, () => new AgentProcess(recipe, wanted));
    const setting = { ...wanted, ...running.folders };

    const wasCold = !running.isReady;
    const about = { program, signIn: recipe.signIn(setting), secrets: [] };
    const started = await awaitStart(running, about, timing, request.signal, (text) => {
      request.onProgress({ type: 'activity', text });
      onStarting?.(text);
    });
    if (wasCold) onStarting?.(undefined);
    if ('end' in started) {
      // After a stop it goes on starting, or a decision with little time would never find it warm.
      if (started.end === 'stopped') pool.give(key, running);
      else void pool.discard(running);
      return { ...started, text: '' };
    }
    if (wasCold) request.onProgress({ type: 'activity', text: 'Thinking' });

    const turn = new AcpTurn(request, { running, ...started, recipe, setting, server, timing });
    const outcome = await turn.run();
    // A new process also reads a new login.
    if (outcome.end === 'failed') void pool.discard(running);
    else pool.give(key, running, turn.tidy());
    return outcome;
  }

  return {
    run: (request) =>
      run({ ...request, signal: AbortSignal.any([request.signal, closing.signal]) }).catch((error: unknown) => ({
        end: 'failed',
        text: '',
        failure: messageOf(error),
      })),
    async close() {
      closing.abort();
      server.close();
      await pool.close();
    },
  };
}
