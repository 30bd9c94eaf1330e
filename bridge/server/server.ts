import { once } from 'node:events';
import { createServer, STATUS_CODES, type Server } from 'node:http';
import { WebSocketServer } from 'ws';
import { FRAME_BYTES } from '../../core/plugin-calls.ts';
import type { Session } from '../../core/protocol.ts';
import { serveConnection } from './connection.ts';
import { refusalOf } from './guard.ts';
import { pageResponse, type PageAssets } from './page.ts';
import type { Plugins } from './plugins.ts';

export interface ServerOptions {
  session: Session;
  plugins: Plugins;
  page: PageAssets;
  token: string;
  /** Tried in order. 0 is any free port. */
  ports: number[];
}

/** The page and the socket, on one loopback port. */
export async function startServer({
  session,
  plugins,
  page,
  token,
  ports,
}: ServerOptions): Promise<{ port: number; close(): void }> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: FRAME_BYTES });
  const pathOf = (url = '') => url.split('?')[0];

  const server = createServer((request, response) => {
    const isPage = pathOf(request.url) === '/' && ['GET', 'HEAD'].includes(request.method ?? '');
    const refusal =
      refusalOf(request, token) ?? (isPage ? undefined : { status: 404, reason: 'There is no such page.' });
    const { headers, body } = refusal
      ? { headers: { 'Content-Type': 'text/plain; charset=utf-8' }, body: `${refusal.reason}\n` }
      : pageResponse(page, request.headers.host ?? '');
    response.writeHead(refusal?.status ?? 200, headers).end(body);
  });

  server.on('upgrade', (request, socket, head) => {
    const status = refusalOf(request, token)?.status ?? (pathOf(request.url) === '/socket' ? undefined : 404);
    if (status === undefined)
      return sockets.handleUpgrade(request, socket, head, (client) => serveConnection(client, session, plugins));
    socket.on('error', () => undefined);
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () =>
      socket.destroy(),
    );
  });

  return {
    port: await listen(server, ports),
    close() {
      for (const client of sockets.clients) client.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
}

async function listen(server: Server, [port = 0, ...others]: number[]): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (others.length > 0) return listen(server, others);
    throw new Error(`Port ${port} is taken or not allowed. Choose another with --port.`, { cause: error });
  }
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}
