// Other writers whose messages name this device: phones, and its own plugin while the bridge was down.
import { appOf } from '../../core/device-name.ts';
import { parseTranscriptName } from '../../core/layout.ts';
import { nextId } from '../../core/message-id.ts';
import type { Phone } from '../../core/phone-protocol.ts';
import { conversationsOf } from '../../core/room/conversations.ts';
import { FRESH_MS } from '../../core/room/waiting.ts';
import type { Config } from '../access/config.ts';
import { approvalsOf } from '../device/approvals.ts';
import type { Device } from '../device/device.ts';
import type { Transcripts } from '../transcript/transcripts.ts';
import type { Vault } from '../vault/vault.ts';
import { awaitsAnswer } from './recovery.ts';

interface Parts {
  vault: Vault;
  device: Device;
  transcripts: Transcripts;
  config(): Config;
}

export function writerOf(path: string): string {
  return parseTranscriptName(path)?.device ?? '';
}

function isOwn({ name }: Device, writer: string): boolean {
  return writer === name || writer === appOf(name);
}

/** Whether this device answers what `writer` asks of it. */
export function mayAsk(device: Device, writer: string): boolean {
  return isOwn(device, writer) || approvalsOf(device, 'phones').get(writer) === true;
}

/** The phones that the person has decided about, and those that have asked this device in the last day. */
export function phonesOf(parts: Parts): Phone[] {
  const { vault, device, transcripts } = parts;
  const phones = new Map<string, Phone>();
  for (const [name, isApproved] of approvalsOf(device, 'phones'))
    phones.set(name, { name, state: isApproved ? 'approved' : 'declined', waiting: 0 });

  const now = Date.now();
  for (const { chat } of parts.config().channels.flatMap((channel) => conversationsOf(vault, channel))) {
    const recent = transcripts.earliest(chat, { after: nextId(now - FRESH_MS) });
    const answered = new Set(recent.map(({ meta }) => meta.re));
    for (const message of recent.filter(({ id, meta }) => meta.device === device.name && !answered.has(id))) {
      const name = writerOf(message.path);
      if (isOwn(device, name) || !awaitsAnswer(message, device.name, 0, now, name)) continue;
      const phone = phones.get(name) ?? { name, state: 'asking', waiting: 0 };
      phones.set(name, { ...phone, waiting: phone.waiting + 1 });
    }
  }
  return [...phones.values()];
}
