import { type Api, contentText, type Message, type Model, type UserMessage } from '@earendil-works/pi-ai';
import { estimateMessageTokens } from '@earendil-works/pi-ai/utils/estimate';
import type { Prompt } from './harness.ts';
import { unseenImages } from './unseen-images.ts';

const SHORTEST_RESULT_CHARACTERS = 400;
/** Pi holds back 4,096 tokens when it sets a request's output limit. The rest is the least room for an answer. */
const RESERVED_TOKENS = 4096 + 1024;

/** What the model is shown of a turn: all of it, until that proves too much. The message itself is never cut. */
export class ContextWindow {
  readonly #prompt: Prompt;
  readonly #tokens: number;
  #context: string[];
  #showsImages: boolean;
  #resultCharacters = Infinity;
  /** Pi estimates a request from the usage of replies newer than the message, which no longer holds after a cut. */
  #changedAt = Date.now();

  constructor(prompt: Prompt, model: Model<Api>) {
    this.#prompt = prompt;
    this.#tokens = model.contextWindow || Infinity;
    this.#context = prompt.context;
    this.#showsImages = model.input.includes('image');
  }

  /** The turn's one user message. */
  message(): UserMessage {
    const { message, images } = this.#prompt;
    const attached = this.#showsImages ? images.map((image) => ({ type: 'image' as const, ...image })) : [];
    const text = [...this.#context, message, ...unseenImages(images.length - attached.length)].join('\n\n');
    const content = attached.length ? [{ type: 'text' as const, text }, ...attached] : text;
    return { role: 'user', content, timestamp: this.#changedAt };
  }

  /** The messages to send, cut in advance when the model's size is known. */
  fit(messages: Message[]): Message[] {
    for (;;) {
      const shown = messages.map((message) => this.#show(message));
      const tokens = sum(shown.map(estimateMessageTokens));
      if (tokens + RESERVED_TOKENS <= this.#tokens || !this.shrink(messages)) return shown;
    }
  }

  /** Halves the longest tool results or drops a part of the context, whichever holds more. False when neither is left. */
  shrink(messages: Message[]): boolean {
    const results = messages
      .flatMap((message) => (message.role === 'toolResult' ? contentText(message.content).length : []))
      .map((length) => Math.min(length, this.#resultCharacters))
      .filter((length) => length > SHORTEST_RESULT_CHARACTERS);
    if (sum(results) > sum(this.#context.map((part) => part.length))) {
      this.#resultCharacters = Math.max(SHORTEST_RESULT_CHARACTERS, Math.floor(Math.max(...results) / 2));
    } else if (this.#context.length > 0) {
      this.#context = this.#context.slice(1);
    } else {
      return false;
    }
    this.#changedAt = Date.now();
    return true;
  }

  /** False when there are none to take out. */
  dropImages(): boolean {
    const shown = this.#showsImages && this.#prompt.images.length > 0;
    this.#showsImages = false;
    return shown;
  }

  #show(message: Message): Message {
    if (message.role === 'user') return this.message();
    if (message.role !== 'toolResult') return message;
    const whole = contentText(message.content);
    if (whole.length <= this.#resultCharacters) return message;
    const text = `${whole.slice(0, this.#resultCharacters)}\n[Cut to fit your context: ${whole.length - this.#resultCharacters} more characters.]`;
    return { ...message, content: [{ type: 'text', text }] };
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
