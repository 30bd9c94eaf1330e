import { messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { ToolListing, ToolResult } from '../../core/protocol.ts';
import { findConversation } from '../../core/room/conversations.ts';
import type { Gate, Grant } from '../access/gate.ts';
import type { Tool, TurnWatch } from './tool.ts';

/** An agent's tools, bound to its grant. `call` validates the arguments, and reports a failure as a result. */
export interface Toolbox {
  list(): ToolListing[];
  call(name: string, args: unknown): Promise<ToolResult>;
}

export type OpenToolbox = (grant: Grant, turn?: TurnWatch) => Toolbox;

export function toolboxes(tools: Tool[], gateFor: (grant: Grant) => Gate): OpenToolbox {
  return (grant, turn) => {
    const granted = tools.filter(({ name }) => grant.tools?.includes(name) ?? true);
    const offered = () => granted.filter((tool) => tool.isOffered?.() ?? true);
    let calls = 0;
    return {
      list: () => offered().map((tool) => tool.listing()),
      async call(name, args) {
        try {
          if (turn && ++calls > LIMITS.TOOL_CALLS_PER_TURN) {
            throw new Error(
              `This turn has made its ${LIMITS.TOOL_CALLS_PER_TURN} tool calls (TOOL_CALLS_PER_TURN). Answer now with what you have.`,
            );
          }
          const tool = granted.find((candidate) => candidate.name === name);
          if (!tool) {
            const names = offered().map((other) => other.name);
            throw new Error(`There is no tool ${name}. The tools are ${names.join(', ')}.`);
          }
          // Asked anew for each call: a folder that is excluded in the middle of a turn is closed from then on.
          const gate = gateFor(grant);
          return await tool.run(args, { gate, conversation: findConversation(gate.config, grant.channel), turn });
        } catch (error) {
          return { text: messageOf(error), isError: true };
        }
      },
    };
  };
}
