export * from '../../core/room/members.ts';
