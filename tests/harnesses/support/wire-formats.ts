// The three streaming formats that the harnesses speak: what a request holds, and the events of a reply.
import * as z from 'zod';

export interface Call {
  /** As offered. Codex's tools in a namespace are `namespace.name`. */
  name: string;
  /** A string is the input of one of Codex's free-form tools. */
  args: Record<string, unknown> | string;
}

export interface Format {
  path: RegExp;
  /** The tools on offer, and the results so far, each as JSON. */
  read(body: unknown): { tools: string[]; results: string[] };
  /** The events up to and including the text, and those after it. */
  events(text: string, calls: Call[]): [object[], object[]];
}

export const USAGE = { input: 100, output: 20 };

let ids = 0;
const list = <T extends z.ZodType>(item: T) => z.array(item).catch([]);
const Typed = z.looseObject({ type: z.string().default('') });
const Named = z.object({ name: z.string() });
const toJson = (value: unknown) => JSON.stringify(value);

const anthropic: Format = {
  path: /\/messages(\?|$)/,
  read(body) {
    const { tools, messages } = z
      .object({ tools: list(Named), messages: list(z.object({ content: list(Typed) })) })
      .parse(body);
    const results = messages.flatMap(({ content }) => content.filter(({ type }) => type === 'tool_result'));
    return { tools: tools.map(({ name }) => name), results: results.map(toJson) };
  },
  events(text, calls) {
    const block = (index: number, start: object, delta: object) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
    const message = { id: `msg_${++ids}`, type: 'message', role: 'assistant', model: 'test', content: [] };
    return [
      [
        { type: 'message_start', message: { ...message, usage: { ...usage, output_tokens: 0 } } },
        ...(text ? block(0, { type: 'text', text: '' }, { type: 'text_delta', text }) : []),
      ],
      [
        ...calls.flatMap(({ name, args }, index) =>
          block(
            index + (text ? 1 : 0),
            { type: 'tool_use', id: `toolu_${++ids}`, name, input: {} },
            { type: 'input_json_delta', partial_json: toJson(args) },
          ),
        ),
        { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ],
    ];
  },
};

const responses: Format = {
  path: /\/responses$/,
  read(body) {
    const Tools = list(z.object({ type: z.string(), name: z.string().optional(), tools: list(Named) }));
    const { tools, input } = z.object({ tools: Tools, input: list(Typed) }).parse(body);
    // For some models the tools travel among the input.
    const offered = [...tools, ...input.flatMap((item) => Tools.parse(item.tools))];
    return {
      tools: offered.flatMap(({ type, name = type, tools }) =>
        type === 'namespace' ? tools.map((tool) => `${name}.${tool.name}`) : name,
      ),
      results: input.filter(({ type }) => type.endsWith('call_output')).map(toJson),
    };
  },
  events(text, calls) {
    const id = `resp_${++ids}`;
    const message = { type: 'message', role: 'assistant', id: `msg_${ids}`, content: [] };
    const items = calls.map(({ name: full, args }) => {
      const [name, namespace] = full.split('.').reverse();
      const call = { call_id: `call_${++ids}`, name, namespace };
      return typeof args === 'string'
        ? { type: 'custom_tool_call', ...call, input: args }
        : { type: 'function_call', ...call, arguments: toJson(args) };
    });
    const said = [
      { type: 'response.output_item.added', item: message },
      { type: 'response.output_text.delta', delta: text },
      { type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text }] } },
    ];
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: USAGE.input + USAGE.output };
    return [
      [{ type: 'response.created', response: { id } }, ...(text ? said : [])],
      [
        ...items.map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id, usage } },
      ],
    ];
  },
};

const gemini: Format = {
  path: /:streamGenerateContent/,
  read(body) {
    const { tools, contents } = z
      .object({
        tools: list(z.object({ functionDeclarations: list(Named) })),
        contents: list(z.object({ parts: list(z.looseObject({})) })),
      })
      .parse(body);
    return {
      tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
      results: contents.flatMap(({ parts }) => parts.filter((part) => part.functionResponse)).map(toJson),
    };
  },
  events(text, calls) {
    const content = (parts: object[]) => ({ role: 'model', parts });
    const parts = calls.map((functionCall) => ({ functionCall }));
    const usageMetadata = { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output };
    return [
      text ? [{ candidates: [{ content: content([{ text }]) }] }] : [],
      [{ candidates: [{ content: content(parts), finishReason: 'STOP' }], usageMetadata }],
    ];
  },
};

export const FORMATS = [anthropic, responses, gemini];
