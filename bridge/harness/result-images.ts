import type { Message } from '@earendil-works/pi-ai';
import { LIMITS } from '../../core/limits.ts';

const NO_VISION = '[You cannot see this image, because this model takes no images. Say so if it matters.]';
const EARLIER = '[This image is no longer shown, to keep the request small. Read it again if you need it.]';

/** `messages` with a note in place of each tool's image that the model cannot take. Only the latest few are sent. */
export function withResultImages(messages: Message[], hasVision: boolean): Message[] {
  const shown = new Set(hasVision ? messages.filter(hasResultImage).slice(-LIMITS.IMAGES_PER_MESSAGE) : []);
  const note = { type: 'text' as const, text: hasVision ? EARLIER : NO_VISION };
  return messages.map((message) =>
    message.role !== 'toolResult' || shown.has(message)
      ? message
      : { ...message, content: message.content.map((part) => (part.type === 'image' ? note : part)) },
  );
}

export function hasResultImage(message: Message): boolean {
  return message.role === 'toolResult' && message.content.some(({ type }) => type === 'image');
}
