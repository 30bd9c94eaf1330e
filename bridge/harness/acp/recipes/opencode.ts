// opencode. It runs as an agent of ours that may use only the room's tools, with a configuration folder of its own.
import { join } from 'node:path';
import * as z from 'zod';
import { makePrivateFolder, namesIn, textOf, writePrivate } from '../../../device/lockdown-files.ts';
import { SERVER, type Recipe, type Setting } from '../recipe.ts';
import { ask, jsonIn, modelOf, requireVersion } from './checks.ts';
import { commandLine } from './command-line.ts';
import { basicEnvironment, personalHome, pick } from './environment.ts';

const KEYS =
  /^((ANTHROPIC|OPENAI|GEMINI|GOOGLE_GENERATIVE_AI|OPENROUTER|OPENCODE|GROQ|MISTRAL|XAI|DEEPSEEK)_API_KEY|(ANTHROPIC|OPENAI)_BASE_URL)$/;

const SWITCHES = Object.fromEntries(
  ['PROJECT_CONFIG', 'CLAUDE_CODE', 'EXTERNAL_SKILLS', 'LSP_DOWNLOAD', 'MODELS_FETCH', 'AUTOUPDATE'].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    '1',
  ]),
);

/** A call may wait for the person's answer. opencode's own limit is a minute. */
const TOOL_TIMEOUT_MS = 3_600_000;

const Logins = z.record(z.string(), z.unknown()).catch({});
const Models = z.object({
  model: z.string().optional(),
  provider: z.unknown().optional(),
  enabled_providers: z.unknown().optional(),
  disabled_providers: z.unknown().optional(),
});

/** The person's choice of models and no more. Without it, someone who set up a local model would get a hosted one. */
async function personalModels(setting: Setting, env: NodeJS.ProcessEnv): Promise<z.infer<typeof Models>> {
  const folder = join(env.XDG_CONFIG_HOME ?? join(personalHome(env), '.config'), 'opencode');
  if (!namesIn(folder).some((name) => /^(opencode|config)\.jsonc?$/.test(name))) return {};
  const { output, problem } = await ask(setting, ['debug', 'config', '--pure'], env);
  const { data } = Models.safeParse(jsonIn(output));
  if (!data)
    throw new Error(`opencode could not read its settings in ${folder}: ${problem ?? 'they have an unknown form'}`);
  return data;
}

function isSignedIn(env: NodeJS.ProcessEnv): boolean {
  const file = join(env.XDG_DATA_HOME ?? join(personalHome(env), '.local', 'share'), 'opencode', 'auth.json');
  return Object.keys(Logins.parse(jsonIn(textOf(file) ?? '{}'))).length > 0;
}

export const opencode: Recipe = {
  fixed: ({ model, system }) => [model, system],

  async launch(setting) {
    const { program, scratch } = setting;
    const model = modelOf(setting);
    await requireVersion(setting, 'opencode', '1.19.5');
    const env = {
      ...basicEnvironment(setting),
      ...(!isSignedIn(setting.env) && pick(setting.env, KEYS)),
      ...SWITCHES,
      // Keeps the room's conversations out of the person's own history.
      OPENCODE_DB: ':memory:',
      // Where it looks for ~/.opencode, a second folder of tools and servers that no switch hides.
      OPENCODE_TEST_HOME: scratch,
    };
    // The top level is not enough, because an agent's own permissions beat it.
    const permission = { '*': 'deny', [`${SERVER}_*`]: 'allow' };
    // By file, because `{file:…}` and `{env:…}` are obeyed anywhere in the configuration's own text.
    writePrivate(join(scratch, 'system.md'), setting.system);
    const configuration = {
      ...(await personalModels(setting, env)),
      ...(model && { model }),
      autoupdate: false,
      share: 'disabled',
      snapshot: false,
      experimental: { mcp_timeout: TOOL_TIMEOUT_MS },
      permission,
      default_agent: 'vaultroom',
      agent: { vaultroom: { mode: 'primary', prompt: '{file:./system.md}', permission }, title: { disable: true } },
    };
    return {
      command: program.command,
      args: [...program.args, '--pure'],
      env: {
        ...env,
        XDG_CONFIG_HOME: makePrivateFolder(setting.home),
        OPENCODE_CONFIG: writePrivate(join(scratch, 'opencode.json'), JSON.stringify(configuration)),
      },
    };
  },

  session: () => ({ hasSystem: true }),

  allows: () => false,

  signIn: ({ program }) => `Run this in a terminal: ${commandLine(program, ['auth', 'login'])}`,
};
