import { Clock, GitFork, MessageSquare, Sparkles, TriangleAlert, User, type IconNode } from 'lucide';
import type { ComponentChildren } from 'preact';
import type { Message } from '../../core/message.ts';
import { Icon } from './icon.tsx';
import { useId } from './use-id.ts';

export const KIND_ICONS: Record<Message['kind'], IconNode> = {
  person: User,
  agent: Sparkles,
  schedule: Clock,
  subagent: GitFork,
  event: MessageSquare,
  notice: TriangleAlert,
};

interface Props {
  kind: Message['kind'];
  author: string;
  /** What follows the author's name. */
  heading?: ComponentChildren;
  isLive?: boolean;
  children: ComponentChildren;
}

/** What a message and a reply that is still being written have in common, so that one can replace the other in place. */
export function MessageFrame({ kind, author, heading, isLive, children }: Props) {
  const authorId = useId();
  return (
    <article class="vr-message" data-kind={kind} aria-labelledby={authorId} aria-busy={isLive}>
      <div class="vr-message-head">
        <span class="vr-avatar">
          <Icon icon={KIND_ICONS[kind]} />
        </span>
        <span class="vr-author" id={authorId}>
          {author}
        </span>
        {heading}
      </div>
      <div class="vr-message-body">{children}</div>
    </article>
  );
}
