// How one program is started with its own tools, files, hooks and commands switched off.
import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';

/** The name that every harness knows the room's MCP server by. */
export const SERVER = 'vault';

/** A harness that the person has turned on for this device. */
export interface Program {
  id: string;
  name: string;
  /** Absent for an agent that was added by its command, whose own tools cannot be switched off. */
  recipe?: 'claude' | 'codex' | 'gemini' | 'opencode';
  /** What starts it as an ACP agent. The recipe adds its switches. */
  command: string;
  args: string[];
  /** The PATH that it was found with. */
  path?: string;
}

export interface Setting {
  program: Program;
  env: NodeJS.ProcessEnv;
  /** The bridge's own folders, outside the vault. `home` lasts, and may hold a login; `scratch` and the empty `cwd` are this process's. */
  home: string;
  scratch: string;
  cwd: string;
  model: string | undefined;
  system: string;
  /** The names of the turn's tools. */
  tools: string[];
  /** Aborts when the process is no longer wanted. What `launch` runs ends with it. */
  signal?: AbortSignal;
}

export interface Recipe {
  /** What of a turn is fixed when the process starts. Turns that agree on it can share a warm process. */
  fixed(setting: Pick<Setting, 'model' | 'system' | 'tools'>): unknown;
  /** Writes what the program needs. Throws, saying why, when the lockdown cannot be applied. */
  launch(setting: Setting): Promise<{ command: string; args: string[]; env: NodeJS.ProcessEnv }>;
  /** For each new session. Unless `hasSystem`, the system prompt goes before the message. */
  session(setting: Setting): { meta?: Record<string, unknown>; modeId?: string; hasSystem: boolean };
  /** Whether a request for permission is for one of the room's tools. `call` is what was reported of it. All others are declined. */
  allows(request: RequestPermissionRequest, call: ToolCallUpdate | undefined): boolean;
  /** What the person does to sign in, in words. */
  signIn(setting: Pick<Setting, 'program' | 'home'>): string;
}
