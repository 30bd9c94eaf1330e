export * from '../../core/room/conversations.ts';
