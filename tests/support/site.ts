import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A loopback web site. A route is HTML, `[headers, body, status?]`, or a function of the response. */
export async function startSite(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url.split('?')[0]] ?? [{}, 'Missing', 404];
    if (typeof route === 'function') return route(response);
    const [headers, body, status = 200] = Array.isArray(route) ? route : [{ 'content-type': 'text/html' }, route];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { routes, requests, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

export const redirect = (location) => [{ location, 'set-cookie': 'seen=1' }, '', 302];
