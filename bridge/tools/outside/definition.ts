// How to reach a server, in the `mcpServers` form that servers' READMEs give.
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { messageOf, parseFields } from '../../../core/errors.ts';
import { serverName } from './names.ts';

const word = z
  .union([z.string(), z.number(), z.boolean()], 'must be text')
  .transform(String)
  .refine((text) => !text.includes('\0'), 'cannot hold a NUL character');
const value = word.refine((text) => !/\$\{[\w:.-]+\}/.test(text), 'has a ${…} placeholder; put the value in its place');

const common = { timeoutSeconds: z.number().positive().max(3600).optional() };

const program = z.object({
  command: word.refine((text) => text.trim() !== '', 'cannot be empty'),
  args: z.array(value).default([]),
  env: z.record(z.string().regex(/^[^=\0]+$/), value).default({}),
  cwd: z.string().refine(isAbsolute, 'must be an absolute path').optional(),
  ...common,
});
export type Program = z.output<typeof program>;

const endpoint = z.object({
  url: value.refine((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  }, 'must start with http:// or https://, and have no user or password (use an Authorization header)'),
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      value.transform((text) => text.trim()).refine((text) => /^[\t -~]*$/.test(text), 'must be one line of ASCII'),
    )
    .default({}),
  ...common,
});

export type Definition = Program | z.output<typeof endpoint>;

const fields = z.record(z.string(), z.unknown());

export function parseDefinition(name: string, given: unknown): Definition {
  try {
    const entry = parseFields(fields, given);
    if ('command' in entry) return parseFields(program, entry);
    if (entry.type === 'sse')
      throw new Error('the older SSE transport is not supported; use its Streamable HTTP address, often /mcp');
    const url = addressIn(entry);
    if (url === undefined) throw new Error('give a "command" or a "url"');
    return parseFields(endpoint, { ...entry, url });
  } catch (error) {
    throw new Error(`Server ${name}: ${messageOf(error)}`, { cause: error });
  }
}

/** Gemini CLI and Windsurf have names of their own for it. */
const addressIn = (entry: Record<string, unknown>) => entry.url ?? entry.httpUrl ?? entry.serverUrl;

/** The servers in pasted JSON: a client's whole settings, the part inside `mcpServers`, or one server's fields. */
export function parsePasted(json: string, rename?: string): [string, Definition][] {
  const top = parseObject(json);
  const isLone = typeof (top.command ?? addressIn(top)) === 'string';
  if (isLone && !rename) throw new Error('This JSON does not name the server. Give it a name.');
  const inner = isLone ? { top } : (top.mcpServers ?? fields.safeParse(top.mcp).data?.servers ?? top.servers ?? top);
  const entries = Object.entries(fields.safeParse(inner).data ?? {}).filter(
    ([, entry]) => fields.safeParse(entry).data?.disabled !== true,
  );
  if (entries.length === 0) throw new Error('This JSON has no server that is turned on.');
  if (rename && entries.length > 1) throw new Error('This JSON has several servers, so it cannot take one name.');
  return entries.map(([given, entry]) => {
    const name = serverName(rename || given);
    return [name, parseDefinition(name, entry)];
  });
}

function parseObject(json: string): Record<string, unknown> {
  const text = json
    .trim()
    .replace(/^```\w*|```$/g, '')
    .trim();
  try {
    return fields.parse(JSON.parse(text.startsWith('"') ? `{${text.replace(/,$/, '')}}` : text));
  } catch (error) {
    // The parser's own words quote the text, which may hold a key.
    const line = /\(line (\d+)/.exec(messageOf(error))?.[1];
    throw new Error(
      `This is not a valid JSON object${line ? ` (line ${line})` : ''}. Look for a comment, a curly quote or a stray comma.`,
      { cause: error },
    );
  }
}
