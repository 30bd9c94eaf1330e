// Changing who is in a channel.
import { parseTranscriptName } from '../../core/layout.ts';
import { nextId } from '../../core/message-id.ts';
import { ME } from '../../core/message.ts';
import type { Agent, Channel, JoinRequest } from '../../core/notes.ts';
import { oneLine } from '../../core/text.ts';
import type { Config } from '../access/config.ts';
import { conversationsOf } from '../../core/room/conversations.ts';
import { requestProperties, requestsFolder } from '../../core/room/join-requests.ts';
import {
  entriesOf,
  entryOf,
  hasPerson,
  isGeneral,
  isOpen,
  isSamePerson,
  memberOf,
  selfOf,
  waitingIn,
} from '../../core/room/members.ts';
import type { Device } from '../device/device.ts';
import { formatNote, parseNote } from '../vault/frontmatter.ts';
import type { Vault } from '../vault/vault.ts';
import { setChannelProperties } from './channel-note.ts';

const NAME_LENGTH = 80;

type Member = Agent | string;

interface Parts {
  vault: Vault;
  device: Device;
  config(): Config;
}

/** The entry of `members` for someone whom a person has named. */
export function entryFor(config: Config, given: string): string {
  const member = memberOf(config, oneLine(given, NAME_LENGTH));
  if (member === '') throw new Error("The name is empty. Give an agent's or a person's.");
  return typeof member === 'string' ? entryOf(member === ME ? selfOf(config) : member) : member.id;
}

/** The unanswered requests of people who are not in the channel. */
export function changeMembers(parts: Parts, channel: Channel, add: string[], remove: string[]): void {
  const config = parts.config();
  if (isGeneral(channel)) throw new Error(`Every person and agent is in ${channel.name}; that cannot be changed.`);
  const means = (entry: string, other: string) => isSame(memberOf(config, entry), memberOf(config, other));
  let members = entriesOf(channel);
  for (const given of remove) {
    const entry = members.find((one) => means(one, given)) ?? entryFor(config, given);
    if (!members.some((one) => means(one, entry))) throw new Error(`${given} is not in the channel ${channel.name}.`);
    members = members.filter((one) => !means(one, entry));
  }
  const added = add.map((given) => entryFor(config, given));
  // The first person listed closes the channel, which must not shut out the one who lists them.
  if (isOpen(config, channel) && !isOpen(config, { ...channel, members: added }))
    added.unshift(entryOf(selfOf(config)));
  for (const entry of added) {
    const place = members.findIndex((one) => means(one, entry));
    if (place < 0) members = [...members, entry];
    else if (typeof memberOf(config, entry) === 'string') members = members.with(place, entry);
  }
  const next = { ...channel, members };
  if (isOpen(config, next) && !isOpen(config, channel))
    throw new Error(`${channel.name} needs one person. Add another first, or archive the channel.`);
  setChannelProperties(parts.vault, channel, { members });
  // Otherwise the request of someone who is removed would be waiting again.
  const settled = channel.requests.filter(
    ({ person, answer }) => !answer && [channel, next].some((one) => hasPerson(config, one, person)),
  );
  if (settled.length > 0) recordAnswer(parts, channel, 'approved', settled);
}

export function askToJoin(parts: Parts, channel: Channel): void {
  const config = parts.config();
  if (hasPerson(config, channel)) throw new Error(`You are in the channel ${channel.name} already.`);
  if (channel.archived) throw new Error(`The channel ${channel.name} is archived. A member can restore it.`);
  const person = selfOf(config);
  if (person === ME)
    throw new Error('Members need to know who is asking. Set your name first: vaultroom device --person NAME');
  if (waitingIn(config, channel).some((request) => isSamePerson(request.person, person))) return;
  const last = channel.requests.at(-1)?.id;
  changeOwnNote(parts, channel, (note) => ({ ...note, person, request: nextId(Date.now(), last) }));
}

export function answerJoin(parts: Parts, channel: Channel, person: string, approve: boolean): void {
  const requests = waitingIn(parts.config(), channel).filter((request) => isSamePerson(request.person, person));
  const [first] = requests;
  if (!first) throw new Error(`${person} is not waiting to join ${channel.name}.`);
  if (approve) changeMembers(parts, channel, [`human:${first.person}`], []);
  else recordAnswer(parts, channel, 'declined', requests);
}

/** Sets this device's person, and writes the new name into their channels. */
export function setPerson(parts: Parts, given: string): void {
  const config = parts.config();
  const person = oneLine(given, NAME_LENGTH) || undefined;
  const [before, after] = [selfOf(config), person ?? ME];
  const isBefore = (entry: string) => isSame(memberOf(config, entry), before);
  const own = config.channels.filter(
    (channel) =>
      !isSamePerson(before, after) &&
      !isOpen(config, channel) &&
      channel.members?.some(isBefore) &&
      (before !== ME || isOwnMe(parts, channel)),
  );
  for (const channel of own) {
    const members = entriesOf(channel).map((entry) => (isBefore(entry) ? entryOf(after) : entry));
    setChannelProperties(parts.vault, channel, { members: [...new Set(members)] });
  }
  parts.device.changeSettings({ person });
}

/** Every unnamed device is `me`, so a teammate who names a fresh clone must not take the place of the one meant. */
function isOwnMe({ vault, device }: Parts, channel: Channel): boolean {
  if (channel.createdOn !== undefined) return channel.createdOn === device.name;
  const writers = conversationsOf(vault, channel)
    .flatMap(({ chat }) => vault.list(chat))
    .flatMap(({ name }) => parseTranscriptName(name)?.device ?? []);
  return writers.length === 0 || writers.includes(device.name);
}

function isSame(a: Member, b: Member): boolean {
  return typeof a === 'string' && typeof b === 'string' ? isSamePerson(a, b) : a === b;
}

function recordAnswer(parts: Parts, channel: Channel, answer: 'approved' | 'declined', requests: JoinRequest[]): void {
  changeOwnNote(parts, channel, (note) => ({ ...note, [answer]: [...note[answer], ...requests.map(({ id }) => id)] }));
}

type OwnNote = ReturnType<typeof requestProperties.parse>;

function changeOwnNote({ vault, device }: Parts, channel: Channel, change: (note: OwnNote) => OwnNote): void {
  vault.update(`${requestsFolder(channel.folder)}/${device.name}.md`, (text = '') => {
    const { properties, body } = parseNote(text);
    const note = requestProperties.safeParse(properties).data ?? requestProperties.parse({});
    return formatNote(change(note), body.trim());
  });
}
