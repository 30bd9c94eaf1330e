// A service manager starts programs with next to no environment. This picks what the bridge needs of the installer's.
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';

/** Folders that last only as long as one shell, one npx run or one checkout. */
const PASSING = /[\\/](node_modules|_npx|fnm_multishells)[\\/]/;
/** Ours, those that providers' clients read for themselves, and how this machine reaches the network. */
const NEEDED =
  /^((VAULTROOM|ANTHROPIC|OPENAI|AZURE_OPENAI|AWS|GOOGLE_CLOUD|GOOGLE_GEMINI)_\w+|(HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|HF_ENDPOINT|GIT_SSH_COMMAND|TZ)$/i;
/** The service works out the first by itself, the bridge sets the second, and Vaultroom never uses the third. */
const NEVER = ['VAULTROOM_HOME', 'AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED', 'ANTHROPIC_OAUTH_TOKEN'];

/** Other programs' secrets stay behind. `providers` names the variables that providers take their keys from. */
export function keptVariables(env: NodeJS.ProcessEnv, providers: string[]): Record<string, string> {
  const isKept = (name: string) => (NEEDED.test(name) || providers.includes(name)) && !NEVER.includes(name);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() && isKept(name) ? [[name, value]] : [])),
  );
}

/** This Node, by its link on PATH if it has one: Homebrew's own folder goes at each upgrade, and the link stays. */
export function lastingNode(env: NodeJS.ProcessEnv, node: string): string {
  const links = lastingFolders(env).map((folder) => join(folder, basename(node)));
  return links.find((link) => existsSync(link) && realpathSync(link) === realpathSync(node)) ?? node;
}

export function lastingPath(env: NodeJS.ProcessEnv, node: string): string {
  return [...new Set([...lastingFolders(env), dirname(node)])].join(delimiter);
}

function lastingFolders(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && !PASSING.test(`${folder}/`));
}
