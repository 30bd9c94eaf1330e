// The built plugin in Chromium, over obsidian-test-mocks. This is not Obsidian: it shows the wiring, not the app.
import { execFile, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { newPage } from './browser.ts';
import { NODE } from './command.ts';

const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8">
<link rel="stylesheet" href="/theme.css"><link rel="stylesheet" href="/styles.css">
<style>.workspace-leaf-content, .view-content { height: 100vh }</style><body><script src="/window.js"></script>`;

const bundles = {};
const bundled = (path) =>
  (bundles[path] ??= buildSync({ entryPoints: [project(path)], bundle: true, write: false }).outputFiles[0].text);

const notesIn = (folder) => readdirSync(folder, { recursive: true }).filter((path) => /^[^.].*\.md$/.test(path));

/**
 * Loads the plugin for the vault in `folder`, and unless `isReady` is false, readies the layout and opens the chat.
 * Each of `scripts` may push to `window.preparations` a function of `{ app, modules, call, folder }` that runs first.
 * `isPhone` takes Node away. With `isOnDisk` the vault has the folder's notes and writes there; `rescan` updates it.
 * Gives the page, the processes that the plugin spawned, and the names of its calls to Node.
 */
export async function openPlugin(
  folder,
  {
    env = {},
    stored = {},
    manifest = {},
    isReady = true,
    scripts = [],
    isPhone = false,
    isOnDisk = isPhone,
    ...options
  } = {},
) {
  const { url, children, calls } = await startServer();
  const page = await newPage(options);
  await page.goto(url);
  for (const script of scripts) await page.addScriptTag({ content: bundled(`tests/support/${script}`) });
  const notes = notesIn(folder);
  const contentOf = (path) => (path.endsWith('Vaultroom.md') ? readFileSync(`${folder}/${path}`, 'utf8') : '');
  await page.evaluate((given) => window.loadPlugin(given), {
    manifest: { ...JSON.parse(readFileSync(project('manifest.json'), 'utf8')), ...manifest },
    folder,
    files: Object.fromEntries(notes.map((path) => [path, contentOf(path)])),
    machine: {
      platform: process.platform,
      home: process.env.HOME,
      env: { ...process.env, PATH: dirname(NODE), ...env },
    },
    stored,
    isPhone,
    isOnDisk,
  });
  const ready = () =>
    page.evaluate(() => {
      window.app.workspace.setLayoutReady__();
      window.plugin.commands__.get('open-chat').callback();
    });
  if (isReady) await ready();
  return {
    page,
    children,
    calls,
    ready,
    rescan: () => page.evaluate(() => window.rescan()),
    unload: () => page.evaluate(() => window.plugin.unload()),
    status: () => page.evaluate(() => window.plugin.statusBarItems__[0].textContent),
  };
}

async function startServer() {
  const files = {
    '/': ['text/html', HTML],
    '/window.js': ['text/javascript', bundled('tests/support/obsidian-window.ts')],
    '/main.js': ['text/javascript', readFileSync(project('main.js'))],
    '/styles.css': ['text/css', readFileSync(project('styles.css'))],
    '/theme.css': ['text/css', readFileSync(project('plugin/page/theme.css'))],
  };
  const children = [];
  const calls = [];
  const childOf = (pid) => children.find((child) => child.pid === Number(pid));
  const node = {
    ...{ mkdir, readdir, readFile, realpath, rename, writeFile, execFile: promisify(execFile) },
    readNotes: (folder) =>
      Object.fromEntries(notesIn(folder).map((path) => [path, readFileSync(`${folder}/${path}`, 'utf8')])),
    kill: (pid, signal) => (signal === 0 ? process.kill(pid, 0) : childOf(pid).kill(signal)),
    endStdin: (pid) => void childOf(pid).stdin.end(),
    spawn(...args) {
      const child = spawn(...args);
      child.stdin.on('error', () => {});
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => child.emit('news', name, text));
      child.on('close', (...status) => child.emit('news', 'close', ...status));
      children.push(
        Object.assign(child, { news: on(child, 'news', { close: ['close'] }), done: once(child, 'close') }),
      );
      return child.pid;
    },
  };

  const server = createServer(async (request, response) => {
    const [, route, name] = request.url.split('/');
    if (route === 'node') {
      calls.push(name);
      const outcome = await json(request)
        .then(async (args) => ({ result: await node[name](...args) }))
        .catch(({ message, code }) => ({ error: { message, code } }));
      response.end(JSON.stringify(outcome));
    } else if (route === 'child') {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for await (const news of childOf(name).news) response.write(`data: ${JSON.stringify(news)}\n\n`);
    } else {
      const [type = 'text/plain', body] = files[request.url] ?? [];
      response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
    }
  });
  server.on('upgrade', (request, socket) => {
    const { host, port, pathname, search } = new URL(decodeURIComponent(request.url.slice(1)));
    const headers = Object.entries({ ...request.headers, host, origin: 'app://obsidian.md' });
    const bridge = connect(Number(port), '127.0.0.1');
    bridge.write([`GET ${pathname}${search} HTTP/1.1`, ...headers.map((pair) => pair.join(': ')), '\r\n'].join('\r\n'));
    pipeline(socket, bridge, socket).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await Promise.all(children.map((child) => (child.kill('SIGKILL'), child.done)));
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, children, calls };
}
