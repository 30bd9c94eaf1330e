import * as fs from 'node:fs';
import * as z from 'zod';
import { metaSchema } from '../../core/message.ts';
import type { Device } from './device.ts';
import { parseLines } from './json-lines.ts';
import { ifExists } from '../vault/files.ts';

const FILE = 'subagents.jsonl';

const subagentSchema = z.object({
  /** The name of its thread. */
  id: z.string(),
  agent: z.string(),
  /** The start of its task, and the id of the message that holds all of it. */
  task: z.string(),
  message: z.string(),
  parent: z.string(),
  conversation: z.string(),
  at: z.string(),
  /** The message that began the chain which led to it. */
  root: z.string().optional(),
  /** What its answer's header takes from the turn that started it. */
  meta: metaSchema.pick({ re: true, depth: true, tools: true, job: true, firing: true, quiet: true }),
});
export type Subagent = z.infer<typeof subagentSchema>;

/** The subagents of this device that have not answered. Like the journal, the list is outside the vault, so a revert starts none. */
export class Outstanding {
  readonly #device: Device;
  #all: Subagent[];

  constructor(device: Device) {
    this.#device = device;
    this.#all = parseLines(ifExists(() => fs.readFileSync(device.path(FILE), 'utf8')) ?? '', subagentSchema);
  }

  /** The oldest first, so each comes before those that it started. */
  get all(): readonly Subagent[] {
    return this.#all;
  }

  add(subagent: Subagent): void {
    this.#save([...this.#all, subagent]);
  }

  remove(gone: Subagent[]): void {
    this.#save(this.#all.filter((one) => !gone.includes(one)));
  }

  #save(all: Subagent[]): void {
    this.#device.write(FILE, all.map((one) => `${JSON.stringify(one)}\n`).join(''));
    this.#all = all;
  }
}
