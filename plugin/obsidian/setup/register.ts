// SEAM setup
import type { Plugin } from 'obsidian';
import type { Host } from '../../ui/host.ts';
import { openChat } from '../chat/open-chat.ts';

const STATUS = { online: 'ready', connecting: 'connecting…', 'no-room': 'not set up', failed: 'stopped' };

export function registerSetup(plugin: Plugin, host: Host): void {
  const status = plugin.addStatusBarItem();
  status.addClass('mod-clickable');
  plugin.registerDomEvent(status, 'click', () => void openChat(plugin.app, host));
  plugin.register(
    host.connection.follow((now) => {
      status.setText(`Vaultroom: ${now.state === 'online' && now.room.paused ? 'paused' : STATUS[now.state]}`);
    }),
  );
}
