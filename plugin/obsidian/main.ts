import { FileSystemAdapter, Notice, Plugin } from 'obsidian';
import type { Connection } from '../ui/connection.ts';
import type { Host } from '../ui/host.ts';
import { Store } from '../ui/store.ts';
import { CHAT_ICON, CHAT_VIEW, ChatView } from './chat-view.tsx';
import { holdsRoom } from './holds-room.ts';
import { Launcher } from './launch/launcher.ts';
import { obsidianHost } from './obsidian-host.ts';
import { NODE_PATH, SettingsTab } from './settings-tab.ts';
import { Supervisor } from './supervisor.ts';
import { Outbox } from './typing/outbox.ts';
import { watchTyping } from './typing/watch-typing.ts';

const STATUS = { online: 'ready', connecting: 'connecting…', 'no-room': 'not set up', failed: 'stopped' };

export default class VaultroomPlugin extends Plugin {
  override onload(): void {
    const connection = new Store<Connection>({ state: 'connecting', title: 'Connecting…' });
    const host = obsidianHost(this.app, connection);
    const open = () => void this.#openChat();

    this.registerView(CHAT_VIEW, (leaf) => new ChatView(leaf, host));
    this.addRibbonIcon(CHAT_ICON, 'Open chat', open);
    this.addCommand({ id: 'open-chat', name: 'Open chat', callback: open });
    this.addSettingTab(new SettingsTab(this, host));

    const status = this.addStatusBarItem();
    status.addClass('mod-clickable');
    this.registerDomEvent(status, 'click', open);
    this.register(
      connection.follow((now) => {
        status.setText(`Vaultroom: ${now.state === 'online' && now.room.paused ? 'paused' : STATUS[now.state]}`);
      }),
    );

    const outbox = new Outbox(connection, (text) => new Notice(text));
    this.register(connection.follow(() => outbox.flush()));
    this.registerEditorExtension(watchTyping((report) => outbox.send(report)));

    const life = new AbortController();
    this.register(() => life.abort());
    this.app.workspace.onLayoutReady(() => void this.#supervise(host, life.signal));
  }

  async #supervise(host: Host, signal: AbortSignal): Promise<void> {
    const { vault } = this.app;
    const { connection } = host;
    if (!(vault.adapter instanceof FileSystemAdapter)) {
      return connection.set({ state: 'failed', title: 'Vaultroom needs the desktop app.' });
    }
    const launcher = new Launcher(vault.adapter.getBasePath(), () => host.load(NODE_PATH));
    const hasRoom = () => holdsRoom(vault);
    await new Supervisor({ launcher, connection, hasRoom, version: this.manifest.version, signal }).run();
  }

  async #openChat(): Promise<void> {
    const { workspace } = this.app;
    const leaf = workspace.getLeavesOfType(CHAT_VIEW)[0] ?? (await workspace.ensureSideLeaf(CHAT_VIEW, 'right'));
    await workspace.revealLeaf(leaf);
    if (leaf.view instanceof ChatView) leaf.view.focusComposer();
  }
}
