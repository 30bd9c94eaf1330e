import { messageOf } from '../../core/errors.ts';
import { SETTINGS_NOTE } from '../../core/layout.ts';
import type { Devices, PHONE_REQUESTS } from '../../core/phone-protocol.ts';
import { setApproval } from '../device/approvals.ts';
import { phonesOf } from '../room/phones.ts';
import { roomState } from '../room/state.ts';
import { setProperty } from '../vault/frontmatter.ts';
import type { Handlers, Parts } from './handlers.ts';

type PhoneParts = Pick<Parts, 'vault' | 'device' | 'config' | 'transcripts' | 'events' | 'room' | 'roomEvents'>;

export function phoneHandlers(parts: PhoneParts): Pick<Handlers, keyof typeof PHONE_REQUESTS> {
  const { vault, device, events } = parts;
  const devices = (): Devices => ({ name: device.name, home: parts.config().home, phones: phonesOf(parts) });
  const changed = () => {
    events.publish({ type: 'room', room: roomState(vault, parts.config()) });
    return devices();
  };

  return {
    devices,

    approvePhone({ name, approve }) {
      const known = phonesOf(parts).map((phone) => phone.name);
      if (!known.includes(name))
        throw new Error(
          `No phone "${name}" has written to this device (phones: ${known.join(', ') || 'none'}). Send a message from it, and let the vault sync.`,
        );
      setApproval(device, 'phones', name, approve);
      // A command's own bridge ends with the command, and would cut the turns off.
      if (parts.roomEvents) parts.room().resume();
      return changed();
    },

    moveHome() {
      const path = `${parts.config().root}/${SETTINGS_NOTE}`;
      if (!vault.stat(path)) throw new Error(`${path} is missing. Restore it, or run "vaultroom init".`);
      try {
        vault.update(path, (text) => text && setProperty(text, 'home', device.name));
      } catch (error) {
        throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
      }
      return changed();
    },
  };
}
