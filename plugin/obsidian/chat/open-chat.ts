import type { App } from 'obsidian';
import type { Host } from '../../ui/host.ts';
import type { Wish } from '../../ui/wish.ts';
import { CHAT_VIEW, ChatView } from './chat-view.tsx';

export async function openChat({ workspace }: App, host: Host, wish?: Wish): Promise<void> {
  const leaf = workspace.getLeavesOfType(CHAT_VIEW)[0] ?? (await workspace.ensureSideLeaf(CHAT_VIEW, 'right'));
  await workspace.revealLeaf(leaf);
  if (leaf.view instanceof ChatView) leaf.view.focusComposer();
  if (wish) host.wish.set(wish);
}
