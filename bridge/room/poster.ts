import { messageOf } from '../../core/errors.ts';
import { localInstant } from '../../core/layout.ts';
import { ROOM, type Meta } from '../../core/message.ts';
import type { RoomEvent } from '../../core/protocol.ts';
import type { Config } from '../access/config.ts';
import { findConversation } from '../../core/room/conversations.ts';
import type { Device } from '../device/device.ts';
import { withoutPath, type Draft, type StoredMessage, type Transcripts } from '../transcript/transcripts.ts';

export function notice(text: string, meta: Partial<Meta>): Draft {
  return { kind: 'notice', name: 'Vaultroom', text, meta: { by: ROOM, ...meta } };
}

interface Parts {
  config(): Config;
  device: Device;
  transcripts: Transcripts;
  publish(event: RoomEvent): void;
}

/** Appends messages and tells the views. A conversation goes by its id, since its folder may be renamed during a turn. */
export class Poster {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  append(channel: string, draft: Draft): StoredMessage {
    const message = this.#parts.transcripts.append(findConversation(this.#parts.config(), channel).chat, draft);
    this.#parts.publish({ type: 'message', channel, message: withoutPath(message) });
    return message;
  }

  /** The transcript cannot be written, so the notice goes to the open views alone. */
  reportUnsaved(channel: string, re: string, agent: string, cause: unknown): Error {
    const text = `The reply could not be saved: ${messageOf(cause)}`;
    const { kind, meta } = notice(text, { re, agent, retry: true });
    this.#parts.device.log('saving a reply', cause);
    const message = { id: this.#parts.transcripts.tick(), kind, text, meta: { ...meta, at: localInstant(Date.now()) } };
    this.#parts.publish({ type: 'message', channel, message });
    return new Error(text, { cause });
  }
}
