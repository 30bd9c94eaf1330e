import type { RoomState } from '../../core/protocol.ts';
import { Banner } from './banner.tsx';
import type { Connection } from './connection.ts';
import { NoteLink } from './note-link.tsx';
import { ProgressBanners } from './progress-banners.tsx';

/** All that stands between the person and an answer. */
export function RoomBanners({ connection, room }: { connection: Connection; room: RoomState }) {
  if (connection.state !== 'online') {
    return (
      <Banner tone={connection.state === 'connecting' ? 'busy' : 'error'} action={connection.action}>
        <strong>{connection.title}</strong> {connection.detail}
      </Banner>
    );
  }
  return (
    <>
      {connection.warning && <Banner tone="warning">{connection.warning}</Banner>}
      <ProgressBanners session={connection.session} />
      {room.paused && (
        <Banner tone="error">
          <strong>Agents are paused.</strong> {room.paused}
        </Banner>
      )}
      {room.problems.length > 0 && (
        <Banner tone="warning">
          {room.problems.map(({ path, message }) => (
            <div>
              <NoteLink link={{ target: path }}>{path}</NoteLink>: {message}
            </div>
          ))}
        </Banner>
      )}
    </>
  );
}
