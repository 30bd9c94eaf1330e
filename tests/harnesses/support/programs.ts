// The four programs as a person would have them: on PATH, with a key and an address in the environment.
import { mkdirSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export type HarnessId = 'claude' | 'codex' | 'gemini' | 'opencode';

const PACKAGES = fileURLToPath(new URL('../node_modules', import.meta.url));

const BINARIES = {
  claude: `@anthropic-ai/claude-agent-sdk-linux-${process.arch}/claude`,
  'claude-agent-acp': '.bin/claude-agent-acp',
  codex: '.bin/codex',
  'codex-acp': '.bin/codex-acp',
  gemini: '.bin/gemini',
  // The package's own command is a stub until its install script has run.
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
};

export const KEY = 'dummy-key';

/** For each: what starts it, a model that it knows, and its variables for a server from `startWireModel`. */
export const HARNESSES = {
  claude: {
    command: 'claude-agent-acp',
    args: [],
    model: 'claude-haiku-4-5',
    env: (url: string) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url }),
  },
  codex: {
    command: 'codex-acp',
    args: [],
    model: 'gpt-5.5',
    env: (url: string) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` }),
  },
  gemini: {
    command: 'gemini',
    args: ['--acp'],
    model: 'gemini-2.5-pro',
    env: (url: string) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
  },
  opencode: {
    command: 'opencode',
    args: ['acp'],
    model: 'anthropic/claude-haiku-4-5',
    env: (url: string) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: `${url}/v1` }),
  },
};

/** The environment of someone whose empty home is `home`. Refuses outside a loopback-only network namespace. */
export function harnessEnvironment(id: HarnessId, home: string, url: string): Record<string, string> {
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('The harnesses contact their makers. Run them through "npm run test:harnesses".');
  const bin = join(home, 'bin');
  mkdirSync(bin);
  for (const [name, path] of Object.entries(BINARIES)) symlinkSync(join(PACKAGES, path), join(bin, name));
  return {
    HOME: home,
    VAULTROOM_HARNESS_PATH: bin,
    PATH: [bin, process.env.PATH].join(delimiter),
    ...HARNESSES[id].env(url),
  };
}
