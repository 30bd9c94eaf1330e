import type { RoomState } from '../../core/protocol.ts';
import { Icon } from './icon.tsx';

interface Props {
  channels: RoomState['channels'];
  current: string;
  onChoose: (id: string) => void;
}

/** For a wide view. */
export function ChannelList({ channels, current, onChoose }: Props) {
  return (
    <nav class="vr-channels">
      <h2>Channels</h2>
      {channels.map(({ id, name }) => (
        <button
          key={id}
          type="button"
          class="clickable-icon"
          aria-current={id === current}
          onClick={() => onChoose(id)}
        >
          <Icon name="hash" />
          <span>{name}</span>
        </button>
      ))}
    </nav>
  );
}

/** The same choice for a narrow view. */
export function ChannelPicker({ channels, current, onChoose }: Props) {
  return (
    <select
      class="dropdown vr-channel-picker"
      aria-label="Channel"
      value={current}
      onChange={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {channels.map(({ id, name }) => (
        <option key={id} value={id}>
          # {name}
        </option>
      ))}
    </select>
  );
}
