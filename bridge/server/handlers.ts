import { messageOf, parseFields } from '../../core/errors.ts';
import { DEFAULT_CHANNEL, SETTINGS_NOTE } from '../../core/layout.ts';
import * as property from '../../core/properties.ts';
import type { Method, Params, Result } from '../../core/protocol.ts';
import type { Gate, Grant } from '../access/gate.ts';
import { chatFolderOf, findChannel, lookUpChannel } from '../access/members.ts';
import { importAgents } from '../room/agent-import.ts';
import { examine, type DoctorParts } from '../room/doctor.ts';
import type { Events } from '../room/events.ts';
import { createChannel, pinChannelId } from '../room/channel-note.ts';
import type { Room } from '../room/room.ts';
import { roomState } from '../room/state.ts';
import type { TurnQueue } from '../room/turn-queue.ts';
import type { OpenToolbox } from '../tools/toolbox.ts';
import { importChat, parseChat } from '../transcript/chat-import.ts';
import { withoutPath } from '../transcript/transcripts.ts';
import { setProperty } from '../vault/frontmatter.ts';
import { readImport } from '../vault/outside-file.ts';

export type Handlers = { [M in Method]: (params: Params<M>) => Result<M> | Promise<Result<M>> };

interface Parts extends DoctorParts {
  /** Throws unless this process holds the bridge's lock. */
  room(): Room;
  queue: TurnQueue;
  events: Events;
  gateFor(grant: Grant): Gate;
  openToolbox: OpenToolbox;
  template: Record<string, string>;
}

/** What each request of the protocol does. */
export function createHandlers(parts: Parts): Handlers {
  const { vault, catalog, transcripts, queue, events } = parts;
  const channelOf = (params: { channel?: string }) => findChannel(parts.config(), params.channel);
  const state = () => roomState(vault, parts.config());

  return {
    room: state,

    history({ before, limit, ...params }) {
      const channel = channelOf(params);
      const messages = transcripts.latest(chatFolderOf(channel), { before, limit: limit + 1 });
      return {
        messages: messages.slice(-limit).map(withoutPath),
        more: messages.length > limit,
        turns: queue.live({ channel: channel.id }),
      };
    },

    post({ text, tags, ...params }) {
      const channel = channelOf(params);
      pinChannelId(vault, channel);
      return { channel: channel.id, message: withoutPath(parts.room().post(channel, text, tags)) };
    },

    retry({ id, ...params }) {
      const channel = channelOf(params);
      return { channel: channel.id, ...parts.room().retry(channel, id) };
    },

    async answers({ id, after, ...params }) {
      const channel = channelOf(params).id;
      await queue.finished({ channel, re: id });
      return { messages: parts.room().answersTo(channelOf({ channel }), id, after).map(withoutPath) };
    },

    stop({ id, ...params }) {
      queue.stop({ channel: channelOf(params).id, re: id });
      return {};
    },

    async note({ target }) {
      await catalog.ready();
      const [path] = catalog.resolve(target);
      if (path === undefined) throw new Error(`There is no note called ${target}.`);
      return { path, text: vault.readTextFile(path) };
    },

    providers: async () => ({ providers: await (await parts.models()).providers() }),

    async setModel(setup) {
      const model = parseFields(property.modelName, setup.model);
      const path = `${parts.config().root}/${SETTINGS_NOTE}`;
      if (!vault.stat(path)) throw new Error(`${path} is missing. Restore it, or run "vaultroom init".`);
      await (await parts.models()).configure({ ...setup, model });
      try {
        vault.update(path, (text) => text && setProperty(text, 'model', model));
      } catch (error) {
        throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
      }
      events.publish({ type: 'room', room: state() });
      return {};
    },

    meaning: (params) => parts.meaning.status(params),

    setMeaning: (choice) => parts.meaning.set(choice).then(() => ({})),

    tools(grant) {
      parts.gateFor(grant);
      return { tools: parts.openToolbox(grant).list() };
    },

    callTool: ({ name, args, ...grant }) => parts.openToolbox(grant).call(name, args),

    async importChat({ file, channel: name = DEFAULT_CHANNEL }) {
      const lines = readImport(file, parseChat);
      if (!lookUpChannel(parts.config(), name)) createChannel(vault, parts.config(), name);
      const channel = channelOf({ channel: name });
      const result = await importChat(transcripts, chatFolderOf(channel), lines, parts.config().agents);
      events.publish({ type: 'history', channel: channel.id });
      return result;
    },

    importAgents: ({ file }) => importAgents(vault, parts.config(), parts.template, file),

    doctor: async () => ({ checks: await examine(parts) }),
  };
}
