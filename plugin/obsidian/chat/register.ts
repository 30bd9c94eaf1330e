// SEAM navigation
import type { Plugin } from 'obsidian';
import type { Host } from '../../ui/host.ts';
import { CHAT_ICON, CHAT_VIEW, ChatView } from './chat-view.tsx';
import { openChat } from './open-chat.ts';

export function registerChat(plugin: Plugin, host: Host): void {
  const open = () => void openChat(plugin.app, host);
  plugin.registerView(CHAT_VIEW, (leaf) => new ChatView(leaf, host));
  plugin.addRibbonIcon(CHAT_ICON, 'Open chat', open);
  plugin.addCommand({ id: 'open-chat', name: 'Open chat', callback: open });
}
