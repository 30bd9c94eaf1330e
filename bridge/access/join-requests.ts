export * from '../../core/room/join-requests.ts';
