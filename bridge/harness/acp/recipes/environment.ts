// A harness sees only the variables that are named here or by its recipe.
import { homedir } from 'node:os';
import type { Setting } from '../recipe.ts';

const SYSTEM = 'PATH|HOME|USER|LOGNAME|LANG|LC_\\w+|TZ|TMPDIR|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS';
const WINDOWS =
  'PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|TEMP|TMP|USERNAME|USERPROFILE|(LOCAL)?APPDATA|PROGRAM\\w+';
const NETWORK = '(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)';
const LAUNCHERS = 'NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG|CAFILE)|VOLTA_HOME|(ASDF|MISE)_(DATA_)?DIR';
const BASICS = new RegExp(`^(${[SYSTEM, WINDOWS, NETWORK, LAUNCHERS].join('|')})$`, 'i');

/** The variables that are set and whose names match. */
export function pick(env: NodeJS.ProcessEnv, names: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value && names.test(name)));
}

/** What any program needs to start and to reach its maker. It holds no key. */
export function basicEnvironment({ env, program }: Pick<Setting, 'env' | 'program'>): NodeJS.ProcessEnv {
  const basics = pick(env, BASICS);
  const pathName = Object.keys(basics).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  // The room's tools are on loopback, and their token is not for a proxy to see.
  const direct = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return { ...basics, ...(program.path && { [pathName]: program.path }), NO_PROXY: direct, no_proxy: direct };
}

export function personalHome(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
}
