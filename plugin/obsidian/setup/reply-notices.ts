import { Notice, type App, type Plugin } from 'obsidian';
import { authorName, type Message } from '../../../core/message.ts';
import type { RoomEvent, RoomState } from '../../../core/protocol.ts';
import { oneLine } from '../../../core/text.ts';
import type { Host } from '../../ui/host.ts';
import { CHAT_VIEW } from '../chat/chat-view.tsx';
import { openChat } from '../chat/open-chat.ts';
import { actAsButton } from './act-as-button.ts';
import { hearBridge } from './bridge-events.ts';

const SHOWN_MS = 8000;
const QUOTED_CHARACTERS = 140;

/** Tells of a reply or a failure in a conversation that is not on screen. */
export function noticeReplies(plugin: Plugin, host: Host): void {
  const onEvent = (event: RoomEvent) => {
    const now = host.connection.value;
    if (event.type !== 'message' || now.state !== 'online') return;
    const { channel: conversation, message } = event;
    const title = titleOf(message, conversation, now.room);
    if (!title || (host.shown.value === conversation && isChatVisible(plugin.app))) return;

    const content = createFragment();
    const body = content.createDiv({ cls: 'vr-notice' });
    body.createEl('strong', { text: title });
    body.createSpan({ text: oneLine(message.text, QUOTED_CHARACTERS), attr: { dir: 'auto' } });
    actAsButton(body, () => void openChat(plugin.app, host, { conversation, message: message.id }));
    new Notice(content, SHOWN_MS);
  };
  hearBridge(plugin, host, { onEvent });
}

/** Undefined for a message that ends no work, or that is not the person's to see. */
function titleOf(message: Message, conversation: string, { channels, agents }: RoomState): string | undefined {
  const [id, thread] = conversation.split('/');
  const channel = channels.find((one) => one.id === id);
  if (!channel?.isMember) return undefined;
  const place = `${thread ? 'a thread of ' : ''}#${channel.name}`;
  if (message.kind === 'agent') return `${authorName(message, agents)} replied in ${place}`;
  if (message.kind !== 'notice' || message.meta.re === undefined) return undefined;
  const agent = agents.find((one) => one.id === message.meta.agent);
  return agent ? `${agent.name} could not answer in ${place}` : `A message in ${place} was not answered`;
}

/** A tab behind another, or in a collapsed sidebar, is not shown. */
function isChatVisible({ workspace }: App): boolean {
  return workspace
    .getLeavesOfType(CHAT_VIEW)
    .some(({ view: { containerEl } }) => containerEl.isShown() && !containerEl.doc.hidden);
}
