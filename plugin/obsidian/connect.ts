import { FileSystemAdapter, Platform, type Plugin, type Vault } from 'obsidian';
import type { Attach, Connection, Offline } from '../ui/connection.ts';
import type { Host } from '../ui/host.ts';
import { Store } from '../ui/store.ts';
import { stayAway } from './away/stay-away.ts';
import { desktopWriter, phoneWriter } from './away/writer.ts';
import { holdsRoom } from './holds-room.ts';
import { NoNodeError } from './launch/find-node.ts';
import { Launcher } from './launch/launcher.ts';
import { loadNode } from './launch/node-modules.ts';
import { NODE_PATH } from './settings/settings-tab.ts';
import { Supervisor } from './supervisor.ts';

/** Keeps the Host connected until `signal` aborts: to a bridge where there can be one, and else to the vault itself. */
export async function connect(plugin: Plugin, host: Host, attach: Attach, signal: AbortSignal): Promise<void> {
  const { vault } = plugin.app;
  if (!Platform.isDesktop || !(vault.adapter instanceof FileSystemAdapter)) return connectPhone(vault, host, signal);

  const launcher = new Launcher(await loadNode(), vault.adapter.getBasePath(), () => host.load(NODE_PATH));
  const remedies = (error: unknown): Partial<Offline> =>
    error instanceof NoNodeError
      ? {
          link: { label: 'Get Node', url: 'https://nodejs.org/en/download' },
          field: { label: 'Node path', read: () => host.load(NODE_PATH), save: (path) => host.save(NODE_PATH, path) },
        }
      : {};
  await new Supervisor({
    ...{ launcher, attach, remedies, signal },
    connection: standIn(vault, host.connection, launcher, signal),
    hasRoom: () => holdsRoom(vault),
    version: plugin.manifest.version,
  }).run();
}

function connectPhone(vault: Vault, host: Host, signal: AbortSignal): void {
  const reason: Offline = {
    state: 'failed',
    isPhone: true,
    title: `This is ${phoneWriter(host).name}.`,
    detail: 'Your computer answers after a sync, once you have approved this name there.',
  };
  stayAway({
    ...{ vault, signal },
    connection: host.connection,
    writer: () => phoneWriter(host),
    refusal: 'That needs Vaultroom on a computer. Here you can read, write and start conversations.',
    reason: () => reason,
    withoutRoom: (cause) => ({
      state: 'no-room',
      title: 'Set up Vaultroom on a computer',
      detail: `${cause} Agents run on a computer. Their channels appear here once the vault has synced.`,
    }),
  });
}

/**
 * Gives the store for the bridge's state, and passes that on to `connection`. From a failure until a bridge answers,
 * the vault stands in for it. A start or a restart is over too soon to need that.
 */
function standIn(
  vault: Vault,
  connection: Store<Connection>,
  launcher: Launcher,
  life: AbortSignal,
): Store<Connection> {
  const bridge = new Store(connection.value);
  let away: { end: AbortController; refresh: () => void } | undefined;
  let offline: Offline;
  life.addEventListener('abort', () => away?.end.abort());
  bridge.follow((now) => {
    if (now.state === 'online' || now.state === 'no-room' || life.aborted || (!away && now.state !== 'failed')) {
      away?.end.abort();
      away = undefined;
      return connection.set(now);
    }
    offline = now;
    if (away) return away.refresh();
    const end = new AbortController();
    const refresh = stayAway({
      ...{ vault, connection, signal: end.signal },
      writer: async () => desktopWriter(await launcher.device()),
      refusal: 'That needs the bridge, which is not running. You can still read, write and start conversations.',
      reason: () => offline,
      withoutRoom: () => offline,
    });
    away = { end, refresh };
  });
  return bridge;
}
