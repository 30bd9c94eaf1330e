// SEAM phones
import { FileSystemAdapter, type Plugin } from 'obsidian';
import type { Attach } from '../ui/connection.ts';
import type { Host } from '../ui/host.ts';
import { holdsRoom } from './holds-room.ts';
import { Launcher } from './launch/launcher.ts';
import { NODE_PATH } from './settings/settings-tab.ts';
import { Supervisor } from './supervisor.ts';

/** Keeps the Host connected until `signal` aborts. */
export async function connect(plugin: Plugin, host: Host, attach: Attach, signal: AbortSignal): Promise<void> {
  const { vault } = plugin.app;
  const { connection } = host;
  if (!(vault.adapter instanceof FileSystemAdapter)) {
    return connection.set({ state: 'failed', title: 'Vaultroom needs the desktop app.' });
  }
  const launcher = new Launcher(vault.adapter.getBasePath(), () => host.load(NODE_PATH));
  const hasRoom = () => holdsRoom(vault);
  await new Supervisor({ launcher, connection, hasRoom, attach, version: plugin.manifest.version, signal }).run();
}
