export * from '../../core/room/channel-notes.ts';
