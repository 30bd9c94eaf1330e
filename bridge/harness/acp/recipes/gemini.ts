// Gemini CLI. A policy denies its tools, and a new home hides the person's instructions, hooks and servers.
import { join } from 'node:path';
import { namesIn, shareLogin, writePrivate } from '../../../device/lockdown-files.ts';
import { SERVER, type Recipe } from '../recipe.ts';
import { cannotLockDown, modelOf, requireVersion } from './checks.ts';
import { commandLine } from './command-line.ts';
import { basicEnvironment, personalHome, pick } from './environment.ts';

const PROJECT = /^GOOGLE_CLOUD_(PROJECT|PROJECT_ID|LOCATION)$/;
const KEYS = /^(GEMINI_API_KEY|GOOGLE_GEMINI_BASE_URL)$/;

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

const SETTINGS = {
  // With no markers, it does not look for GEMINI.md in the folders above its own.
  context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  privacy: { usageStatisticsEnabled: false },
};

/** Each tool goes by its full name: one that is allowed by its server or a pattern is offered, and then denied. */
function policy(tools: string[]): string {
  const rule = (names: string | string[], decision: string, priority: number) =>
    `[[rule]]\ntoolName = ${JSON.stringify(names)}\ndecision = "${decision}"\npriority = ${priority}\n`;
  const allowed = tools.map((tool) => `mcp_${SERVER}_${tool}`);
  return rule('*', 'deny', 900) + (allowed.length > 0 ? rule(allowed, 'allow', 950) : '');
}

export const gemini: Recipe = {
  fixed: ({ model, system, tools }) => [model, system, tools],

  async launch(setting) {
    const { program, scratch, cwd, env: given } = setting;
    const model = modelOf(setting);
    const policies = join(SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli', 'policies');
    if (namesIn(policies).some((name) => name.endsWith('.toml')))
      throw cannotLockDown(
        program,
        `it ignores Vaultroom's policy while there are policies in ${policies}. Choose another harness.`,
      );

    const home = join(scratch, 'gemini');
    const login = join('.gemini', 'oauth_creds.json');
    const isSignedIn = shareLogin([join(given.GEMINI_CLI_HOME || personalHome(given), login)], join(home, login));
    const security = isSignedIn ? { auth: { selectedType: 'oauth-personal' } } : {};
    writePrivate(join(home, '.gemini', 'settings.json'), JSON.stringify({ ...SETTINGS, security }));
    // It loads the first .env that it finds on the way up from its folder.
    writePrivate(join(cwd, '.gemini', '.env'), '');
    // Relaunching is only for a larger heap, and doubles the time to start.
    const own = { GEMINI_CLI_HOME: home, GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    await requireVersion(setting, 'Gemini CLI', '0.72.0', own);
    return {
      command: program.command,
      args: [
        ...program.args,
        ...['--admin-policy', writePrivate(join(scratch, 'policy.toml'), policy(setting.tools))],
        ...['--allowed-mcp-server-names', SERVER, '--extensions', 'none'],
        ...(model ? ['--model', model] : []),
      ],
      env: {
        ...basicEnvironment(setting),
        ...pick(given, PROJECT),
        ...(!isSignedIn && pick(given, KEYS)),
        ...own,
        GEMINI_SYSTEM_MD: writePrivate(join(scratch, 'system.md'), setting.system),
        NO_BROWSER: 'true',
      },
    };
  },

  session: () => ({ hasSystem: true }),

  allows: () => false,

  signIn: ({ program }) => `Run this in a terminal, and choose to sign in with Google: ${commandLine(program, [])}`,
};
