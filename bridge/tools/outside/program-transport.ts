// The SDK's stdio transport ends only the process that it started, which for `npx` or a script is not the server.
import { spawn as spawnPlain, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import spawn from 'cross-spawn';
import { codeOf } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Program } from './definition.ts';

const INHERITED = [...DEFAULT_INHERITED_ENV_VARS, 'LANG', 'TMPDIR', 'TZ', 'PATHEXT', 'COMSPEC'];
const IS_WINDOWS = process.platform === 'win32';
const GRACE_MS = 500;
/** In a row. A banner or a stray log line is passed over. */
const MOST_STRAY_LINES = 1000;
const KEPT_STDERR = 20_000;

/** Ends a process group once its input closes, which also happens when the bridge is killed outright. */
const WARDEN = 'read line; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

export class ProgramTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why it ended, when it was not asked to. */
  ending: string | undefined;
  /** The end of it. */
  stderr = '';
  readonly #launch: () => ChildProcess;
  readonly #buffer = new ReadBuffer({ maxBufferSize: LIMITS.SERVER_MESSAGE_BYTES });
  #child: ChildProcess | undefined;
  #warden: ChildProcess | undefined;
  #strayLines = 0;
  #closing: Promise<void> | undefined;

  constructor({ command, args, env, cwd }: Program, folder: string, ours: NodeJS.ProcessEnv) {
    const inherited = Object.fromEntries(INHERITED.map((name) => [name, ours[name]]));
    const options = { cwd: cwd ?? folder, env: { ...inherited, ...env }, detached: !IS_WINDOWS, windowsHide: true };
    this.#launch = () => spawn(command, args, options);
  }

  async start(): Promise<void> {
    const child = (this.#child = this.#launch());
    child.on('error', (error) =>
      this.#end(
        codeOf(error) === 'ENOENT'
          ? 'Its command or folder was not found. Install the program, or give its full path, with arguments apart.'
          : `Its command cannot be run (${String(codeOf(error))}).`,
      ),
    );
    // A child of its own may hold the pipes open, so `close` may never come.
    const exited = (code: number | null, signal: string | null) =>
      this.#end(`It exited with ${signal ?? `code ${code}`}.`);
    child.on('close', exited).on('exit', (code, signal) => setTimeout(exited, GRACE_MS, code, signal).unref());
    child.stdin?.on('error', () => undefined);
    child.stdout?.on('data', (chunk: Buffer) => this.#read(chunk));
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR)));
    if (child.pid !== undefined && !IS_WINDOWS) {
      this.#warden = spawnPlain('/bin/sh', ['-c', WARDEN, 'vaultroom', String(child.pid)], {
        stdio: ['pipe', 'ignore', 'ignore'],
        env: { PATH: process.env.PATH },
        cwd: '/',
        detached: true,
      }).on('error', () => child.kill());
    }
    await once(child, 'spawn');
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve().then(() => this.#stop()));
  }

  async #stop(): Promise<void> {
    this.onclose?.();
    const child = this.#child;
    if (child?.pid === undefined) return;
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    const exit = new Promise((exited) => (isRunning() ? child.once('exit', exited) : exited(undefined)));
    const wait = (ms: number) => Promise.race([exit, sleep(ms, undefined, { ref: false })]);
    child.stdin?.end();
    await wait(GRACE_MS);
    this.#warden?.stdin?.destroy();
    if (IS_WINDOWS && isRunning())
      spawnPlain('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }).on('error', () =>
        child.kill(),
      );
    await wait(3 * GRACE_MS);
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  #end(why: string): void {
    if (!this.#closing) this.ending = why;
    void this.close();
  }

  #read(chunk: Buffer): void {
    if (this.#closing) return;
    try {
      this.#buffer.append(chunk);
    } catch {
      return this.#end('It sent a message past the limit SERVER_MESSAGE_BYTES. Ask it for less.');
    }
    while (chunk.includes('\n') && this.#strayLines < MOST_STRAY_LINES) {
      try {
        const message = this.#buffer.readMessage();
        if (message === null) return;
        this.#strayLines = 0;
        this.onmessage?.(message);
      } catch {
        if (++this.#strayLines === MOST_STRAY_LINES) this.#end('What it prints is not MCP. Check its arguments.');
      }
    }
  }
}
