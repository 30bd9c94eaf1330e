// What systemd, launchd and Windows' task scheduler are told, as values.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Machine } from '../../../core/device-folder.ts';
import { launchdPlist, systemdUnit, windowsTask, type Launch } from './definitions.ts';

/** A program and its arguments. */
export type Step = [string, ...string[]];

export interface Manager {
  file: string;
  define(launch: Launch): string | Uint8Array;
  /** Once the file is written: has the service start at login. */
  enable: Step[];
  /** For a service that is not running: forgets its old definition and failures. These steps may fail. */
  reset: Step[];
  start: Step[];
  /** Before the file is removed. None of these ends a running service. */
  disable: Step[];
  /** After it is removed. */
  forget: Step[];
}

export interface Account {
  uid: number;
  username: string;
}

/** The device folder's name ends in a hash of the vault's path. Managers differ in what else a name may hold. */
export function serviceName(deviceFolder: string): string {
  const plain = basename(deviceFolder).replace(/[^a-z0-9]+/g, '-');
  return `vaultroom-${plain.slice(-60).replace(/^-/, '')}`;
}

/** Why this machine can have no service, and what to do. It runs no program. */
export function whyUnavailable({ platform, env }: Machine): string | undefined {
  if (platform === 'darwin' || platform === 'win32') return undefined;
  if (env.FLATPAK_ID) return 'Flatpak hides systemd. Run "vaultroom service install" in a terminal outside it.';
  if (env.XDG_RUNTIME_DIR && existsSync(join(env.XDG_RUNTIME_DIR, 'systemd'))) return undefined;
  const fix = env.WSL_DISTRO_NAME
    ? 'Put "systemd=true" under [boot] in /etc/wsl.conf and restart WSL, or install the service from Windows.'
    : 'Log in as this user, not through su or sudo. In a container or under another init system, have that run "vaultroom serve".';
  return `No systemd user session was found to start the bridge at login. ${fix}`;
}

export function managerFor({ platform, home, env }: Machine, account: Account, deviceFolder: string): Manager {
  const name = serviceName(deviceFolder);
  if (platform === 'darwin') {
    const file = join(home, 'Library/LaunchAgents', `${name}.plist`);
    const domain = `gui/${account.uid}`;
    return {
      file,
      define: launchdPlist,
      enable: [['launchctl', 'enable', `${domain}/${name}`]],
      reset: [['launchctl', 'bootout', `${domain}/${name}`]],
      start: [['launchctl', 'bootstrap', domain, file]],
      disable: [],
      forget: [],
    };
  }
  if (platform === 'win32') {
    const file = join(deviceFolder, 'service-task.xml');
    const user = [env.USERDOMAIN, account.username].filter(Boolean).join('\\');
    return {
      file,
      define: (launch) => Buffer.from(`\ufeff${windowsTask(launch, user)}`, 'utf16le'),
      enable: [['schtasks', '/Create', '/F', '/TN', name, '/XML', file]],
      reset: [['schtasks', '/End', '/TN', name]],
      start: [['schtasks', '/Run', '/TN', name]],
      disable: [['schtasks', '/Delete', '/F', '/TN', name]],
      forget: [],
    };
  }
  const unit = `${name}.service`;
  const systemctl = (...words: string[]): Step => ['systemctl', '--user', ...words];
  return {
    file: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd/user', unit),
    define: systemdUnit,
    enable: [systemctl('daemon-reload'), systemctl('enable', unit)],
    reset: [systemctl('stop', unit), systemctl('reset-failed', unit)],
    start: [systemctl('start', unit)],
    disable: [systemctl('disable', unit)],
    forget: [systemctl('daemon-reload')],
  };
}
