import type { AgentTool } from '@earendil-works/pi-agent-core';
import type { Message } from '@earendil-works/pi-ai';
import * as z from 'zod';
import type { ToolListing } from '../../core/protocol.ts';

const OPENER = 'more_tools';
const request = z.object({ kind: z.string() });

/** Keeps a turn's requests small: a shelved tool is described once the model opens its shelf, or calls it by name. */
export class Shelves {
  /** The shelf of each tool that is not described yet. */
  readonly #closed: Map<string, string>;

  constructor(tools: ToolListing[]) {
    this.#closed = new Map(tools.flatMap(({ name, shelf }) => (shelf ? [[name, shelf]] : [])));
  }

  /** None when nothing is shelved. */
  openers(): AgentTool[] {
    const all = [...this.#closed];
    const kinds = [...new Set(this.#closed.values())];
    if (kinds.length === 0) return [];
    const execute: AgentTool['execute'] = (_id, args) => {
      const { kind } = request.parse(args);
      this.#open(kind);
      const names = all.flatMap(([name, shelf]) => (shelf === kind ? name : []));
      return Promise.resolve({ content: [{ type: 'text', text: `You now have ${names.join(', ')}.` }], details: {} });
    };
    const parameters = { type: 'object', properties: { kind: { type: 'string', enum: kinds } }, required: ['kind'] };
    const description = 'Gives you the tools for one kind of work. Call it first when the work is of that kind.';
    return [{ name: OPENER, label: 'More tools', description, parameters, execute }];
  }

  called(tool: string): void {
    this.#open(this.#closed.get(tool));
  }

  /** Pi declares tools in system messages. */
  show(message: Message): Message {
    if (message.role !== 'system') return message;
    return { ...message, toolsAdded: message.toolsAdded?.filter(({ name }) => !this.#closed.has(name)) };
  }

  #open(kind: string | undefined): void {
    for (const [name, shelf] of this.#closed) if (shelf === kind) this.#closed.delete(name);
  }
}
