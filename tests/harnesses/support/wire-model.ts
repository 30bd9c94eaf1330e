// One loopback model for all four harnesses. It keeps each request whole, so a test can tell what a program gave away.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { FORMATS, type Call } from './wire-formats.ts';

export interface WireRequest {
  /** The path, the headers and the body. */
  raw: string;
  tools: string[];
  results: string[];
  closed: Promise<unknown>;
}

/** After the text, `hang` leaves the stream open. */
type Reply = string | { text?: string; calls?: Call[]; hang?: boolean };

/** The name under which a request offers one of the room's tools. */
export function offered({ tools }: WireRequest, tool: string): string {
  return tools.find((name) => new RegExp(`vault(_+|\\.)${tool}$`).test(name)) ?? `${tool} was not offered`;
}

export async function startWireModel(respond: (request: WireRequest) => Reply | Promise<Reply> = () => 'Hello.') {
  async function answer(incoming: IncomingMessage, response: ServerResponse) {
    const { url = '', headers } = incoming;
    const body = await readText(incoming);
    const format = incoming.method === 'POST' && FORMATS.find(({ path }) => path.test(url));
    if (!format) return void response.writeHead(404).end();
    const request = {
      raw: [url, JSON.stringify(headers), body].join('\n'),
      ...format.read(JSON.parse(body)),
      closed: new Promise((resolve) => response.on('close', resolve)),
    };
    // Codex's adapter asks for a title some time after each turn.
    if (body.includes('generate a very short title')) {
      titles.push(request);
      return void response.writeHead(400).end();
    }
    requests.push(request);
    const given = await model.respond(request);
    const {
      text = '',
      calls = [],
      hang = false,
    }: Exclude<Reply, string> = typeof given === 'string' ? { text: given } : given;
    const [opening, closing] = format.events(text, calls);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of hang ? opening : [...opening, ...closing])
      response.write(`${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    if (!hang) response.end();
  }

  const requests: WireRequest[] = [];
  const titles: WireRequest[] = [];
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  const model = {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`,
    requests,
    titles,
    respond,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  return model;
}
