import { ItemView, type WorkspaceLeaf } from 'obsidian';
import { render } from 'preact';
import { Chat } from '../../ui/chat.tsx';
import { HostContext, type Host } from '../../ui/host.ts';

export const CHAT_VIEW = 'vaultroom-chat';
export const CHAT_ICON = 'messages-square';

export class ChatView extends ItemView {
  readonly #host: Host;

  constructor(leaf: WorkspaceLeaf, host: Host) {
    super(leaf);
    this.#host = host;
  }

  getViewType(): string {
    return CHAT_VIEW;
  }

  getDisplayText(): string {
    return 'Vaultroom';
  }

  override getIcon(): string {
    return CHAT_ICON;
  }

  focusComposer(): void {
    (this.contentEl.querySelector('textarea') ?? this.contentEl).focus();
  }

  override async onOpen(): Promise<void> {
    this.contentEl.tabIndex = -1;
    render(
      <HostContext.Provider value={this.#host}>
        <Chat />
      </HostContext.Provider>,
      this.contentEl,
    );
  }

  override async onClose(): Promise<void> {
    render(null, this.contentEl);
  }
}
