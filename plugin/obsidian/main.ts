import { FileSystemAdapter, Notice, Plugin } from 'obsidian';
import type { Attach, Connection } from '../ui/connection.ts';
import type { Host } from '../ui/host.ts';
import { Store } from '../ui/store.ts';
import { attachment } from './calls/attachment.ts';
import { runDataview } from './calls/dataview.ts';
import { CHAT_ICON, CHAT_VIEW, ChatView } from './chat-view.tsx';
import { markCommands } from './editor/mark-commands.ts';
import { Marks } from './editor/marks.ts';
import { OpenEditors } from './editor/open-editors.ts';
import { holdsRoom } from './holds-room.ts';
import { Launcher } from './launch/launcher.ts';
import { obsidianHost } from './obsidian-host.ts';
import { NODE_PATH, SettingsTab } from './settings-tab.ts';
import { registerSheets } from './sheets/register.ts';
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
    registerSheets(this, connection);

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

    this.#offerReview(host);
    const attach = this.#answerCalls();
    const life = new AbortController();
    this.register(() => life.abort());
    this.app.workspace.onLayoutReady(() => void this.#supervise(host, attach, life.signal));
  }

  #offerReview({ suggestions, wantsReview }: Host): void {
    const marks = new Marks(suggestions, (text) => new Notice(text));
    this.registerEditorExtension(marks.extension);
    for (const command of markCommands(marks)) this.addCommand(command);
    const callback = () => this.#openChat().then(() => wantsReview.set(true));
    this.addCommand({ id: 'review-suggestions', name: 'Review suggestions', callback });
  }

  #answerCalls(): Attach {
    const { vault } = this.app;
    const editors = new OpenEditors(vault);
    this.registerEditorExtension(editors.extension);
    this.registerEvent(vault.on('rename', () => editors.announce()));
    // A file that cannot be read stays unsaved, and the next call gives the cause.
    this.registerEvent(vault.on('modify', ({ path }) => editors.compare(path).catch(() => undefined)));
    return attachment(
      {
        readEditor: async ({ path }) => ({ text: await editors.read(path) }),
        writeEditor: async ({ path, before, after }) => ({ written: await editors.write(path, before, after) }),
        dataview: (params) => runDataview(window.DataviewAPI, params),
      },
      editors.typedIn,
    );
  }

  async #supervise(host: Host, attach: Attach, signal: AbortSignal): Promise<void> {
    const { vault } = this.app;
    const { connection } = host;
    if (!(vault.adapter instanceof FileSystemAdapter)) {
      return connection.set({ state: 'failed', title: 'Vaultroom needs the desktop app.' });
    }
    const launcher = new Launcher(vault.adapter.getBasePath(), () => host.load(NODE_PATH));
    const hasRoom = () => holdsRoom(vault);
    await new Supervisor({ launcher, connection, hasRoom, attach, version: this.manifest.version, signal }).run();
  }

  async #openChat(): Promise<void> {
    const { workspace } = this.app;
    const leaf = workspace.getLeavesOfType(CHAT_VIEW)[0] ?? (await workspace.ensureSideLeaf(CHAT_VIEW, 'right'));
    await workspace.revealLeaf(leaf);
    if (leaf.view instanceof ChatView) leaf.view.focusComposer();
  }
}
