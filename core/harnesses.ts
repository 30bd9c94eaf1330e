// Which harnesses there are, and which one runs an agent's turn.
import type { Agent } from './notes.ts';
import type { Roster } from './room/roster.ts';

export const PI = 'pi';

/** The programs whose own tools Vaultroom knows how to switch off. */
export const KNOWN_IDS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type KnownId = (typeof KNOWN_IDS)[number];

const NAMES = new Map([
  [PI, 'Pi'],
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
  ['gemini', 'Gemini CLI'],
]);

export const LOCKED_DOWN = 'Its own tools are switched off, so it reaches your notes only as any agent does.';
export const UNRESTRICTED =
  'Vaultroom cannot switch off this program’s own tools. It may read and change any file of yours and run commands, whatever the agent’s access says.';

export function isKnown(id: string): id is KnownId {
  return KNOWN_IDS.some((known) => known === id);
}

export function harnessName(id: string): string {
  return NAMES.get(id) ?? id;
}

export interface Choice {
  harness: string;
  /** Without one Pi cannot answer, and another harness uses its own default. */
  model: string | undefined;
}

const PI_MODEL = /^[^\s/]+\/\S/;
/** It goes into a program's arguments and settings, so it can be neither an option nor a template. */
export const HARNESS_MODEL = /^\w[\w.:@/+[\]-]*$/;

/**
 * An agent that names no harness and a `<provider>/<model id>` stays on Pi whatever the device's default: that model may
 * have been chosen to keep its notes from other companies.
 */
export function choiceFor(agent: Pick<Agent, 'harness' | 'model'>, room: Pick<Roster, 'harness' | 'model'>): Choice {
  const harness = agent.harness ?? (PI_MODEL.test(agent.model ?? '') ? PI : (room.harness ?? PI));
  return { harness, model: agent.model ?? (harness === PI ? room.model : undefined) };
}

/** Why the model's name cannot be given to that harness. */
export function modelFault({ harness, model }: Choice): string | undefined {
  if (model === undefined || (harness === PI ? PI_MODEL : HARNESS_MODEL).test(model)) return undefined;
  return harness === PI
    ? 'must be <provider>/<model id>, such as local/llama3.2, unless the agent has a harness'
    : `must be the id of a model of ${harnessName(harness)}, with no spaces`;
}

/** What replies and the record of spending call it. */
export function labelOf({ harness, model }: Choice): string {
  return harness === PI ? (model ?? PI) : model === undefined ? harness : `${harness}/${model}`;
}
