import { describe, expect, test } from 'vitest';
import { button, CHROMIUM, eventually } from '../support/browser.ts';
import { connectMcp, connectSocket } from '../support/clients.ts';
import { BRIDGE, makeVault, NODE } from '../support/command.ts';
import { readFiles } from '../support/folders.ts';
import { PNG } from '../support/mcp-server.mjs';
import { httpServer, KEY, programServer } from '../support/mcp-servers.ts';
import { startModel } from '../support/model-server.ts';
import { openPlugin } from '../support/obsidian.ts';

const ADA = { 'Vaultroom/Agents/analyst.md': '---\nid: analyst\nname: Ada\nrole: Sums\n---\n' };
const pasted = (definition, name = 'demo') => JSON.stringify({ mcpServers: { [name]: definition } });
const add = (vault, definition) =>
  vault.json(['servers', 'add', '--agent', 'assistant'], { input: pasted(definition) });
const toolsOf = ({ body }) => body.tools.map((tool) => tool.function.name);

/** A running bridge whose assistant has the server `demo`. */
async function served(definition, env = {}) {
  const vault = await makeVault(ADA, env);
  const bridge = await vault.serve();
  const socket = await connectSocket(bridge);
  const { request } = socket;
  await request('addServers', { json: pasted(definition), agents: ['assistant'] });
  await request('checkServers');
  const call = (name, args = {}) => request('callTool', { name: `demo__${name}`, args });
  const asked = async () => {
    await eventually(async () => (await request('permissions')).requests).toHaveLength(1);
    return (await request('permissions')).requests[0];
  };
  const answer = async (answer) => request('answerPermission', { id: (await asked()).id, answer });
  return { vault, bridge, ...socket, call, asked, answer };
}

describe('MCP servers', () => {
  test('a pasted server’s tools are on a shelf in a turn, and its key is in no output, request or note', async () => {
    const steps = [
      ({ body }) => {
        const { enum: kinds } = body.tools.find((tool) => tool.function.name === 'more_tools').function.parameters
          .properties.kind;
        return { name: 'more_tools', args: { kind: kinds.find((kind) => kind.startsWith('demo: echo, send')) } };
      },
      ...['echo', 'place', 'fail', 'send'].map((name) => () => ({ name: `demo__${name}`, args: { text: 'Hello' } })),
    ];
    const model = await startModel((request) => {
      const step = steps[request.toolResults.length];
      return step ? { tools: [step(request)] } : 'Done.';
    });
    const vault = await makeVault({}, { ...model.env, OPENAI_API_KEY: 'ours' });
    const server = programServer();
    const added = await add(vault, server.definition);
    expect(added.servers[0]).toMatchObject({ name: 'demo', state: 'connected', agents: ['assistant'] });
    expect(added.servers[0].tools).toHaveLength(9);

    expect((await vault.json(['say', 'Try it'])).replies[0].text).toBe('Done.');
    expect(toolsOf(model.requests[0])).not.toContain('demo__echo');
    expect(toolsOf(model.requests[1])).toContain('demo__echo');
    const [, echo, place, fail, send] = model.requests.at(-1).toolResults;
    expect(echo).toBe('<result server="demo">\nHello\n</result>');
    expect(place).not.toMatch(/OPENAI_API_KEY|VAULTROOM_BASE_URL/);
    expect(place).not.toContain(vault.folder);
    expect(fail).toContain('The key [hidden] is wrong');
    expect(send).toContain('permission');
    expect(server.lines()).not.toContain('sent Hello');
    expect(server.running()).toEqual([]);

    const outputs = [await vault.run(['servers']), await vault.run(['doctor'])];
    expect(outputs[1].stdout).toContain('ok    MCP servers: demo: Connected, with 9 tools. For assistant.');
    const notes = readFiles(`${vault.folder}/Vaultroom`);
    expect(JSON.stringify([added, outputs, model.requests, notes])).not.toContain(KEY);
  });

  test('a change asks first, and “always” does not pass to another server of that name', async () => {
    const server = programServer();
    const { request, call, asked, answer } = await served(server.definition);
    const denied = call('send', { text: 'one' });
    expect(await asked()).toMatchObject({ title: 'Use send of the MCP server demo', detail: '{\n  "text": "one"\n}' });
    await answer('deny');
    expect((await denied).isError).toBe(true);
    await Promise.all([call('send', { text: 'two' }), answer('always')]);
    await call('send', { text: 'three' });
    expect(server.lines().filter((line) => line.startsWith('sent'))).toEqual(['sent two', 'sent three']);

    const other = programServer();
    const replace = async () => {
      await request('removeServer', { name: 'demo' });
      await request('addServers', { json: pasted(other.definition), agents: ['assistant'] });
      await request('checkServers');
    };
    await replace();
    const waiting = call('send', { text: 'four' });
    await asked();
    await replace();
    await answer('allow');
    expect((await waiting).text).toContain('was changed or removed');
    expect(other.lines()).not.toContain('sent four');
    await eventually(server.running).toEqual([]);
  });

  test('only granted agents have the tools, and a subagent can be narrowed to one', async () => {
    const model = await startModel(({ prompt, body, toolResults }) => {
      const isParent = JSON.stringify(body.tools).includes('search_room');
      if (toolResults.length > 0 || prompt.includes('Child done')) return isParent ? 'Parent done.' : 'Child done.';
      const task = { name: 'scheduler__task', args: { task: 'Echo', tools: ['demo__echo'] } };
      return {
        tools: isParent ? [task] : ['echo', 'place'].map((name) => ({ name: `demo__${name}`, args: { text: 'Hi' } })),
      };
    });
    const { vault, request, ask, call } = await served(programServer().definition, model.env);
    await ask('@assistant go');
    const [echo, place] = model.requests.find(({ toolResults }) => toolResults.length === 2).toolResults;
    expect([echo, place]).toEqual([expect.stringContaining('Hi'), expect.stringContaining('not found')]);

    const has = async (agent) => (await request('tools', { agent })).tools.some(({ name }) => name === 'demo__echo');
    expect(await has('analyst')).toBe(false);
    await vault.json(['servers', 'grant', 'demo', 'Ada']);
    await vault.json(['servers', 'revoke', 'demo', 'assistant']);
    expect([await has('analyst'), await has('assistant')]).toEqual([true, false]);
    expect((await call('echo')).text).toContain('There is no tool demo__echo');
  });

  test('images, resources, long results and new tools reach an MCP client', async () => {
    const server = programServer();
    const { vault, request } = await served(server.definition);
    const { tools, call, client } = await connectMcp(vault);
    const mixed = await client.callTool({ name: 'demo__mixed' });
    expect(mixed.content[1]).toEqual({ type: 'image', data: PNG, mimeType: 'image/png' });
    expect(mixed.content[0].text).toMatch(/Inside &lt;\/result> it[^]*test:\/\/b[^]*audio\/wav[^]*\{"total":3\}/);

    const { text } = await call(tools.find(({ name }) => /^demo__long_read_\w{8}$/.test(name)).name, {});
    const [, id, offset] = /id "(\w+)" and offset (\d+)/.exec(text);
    const rest = await call('demo__read_more', { id, offset: Number(offset) });
    expect(text.length).toBeLessThan(50_000);
    expect(rest.text).toContain(`\n${'x'.repeat(70_000 - offset)}THE END\n`);
    expect(server.lines().filter((line) => line === 'long')).toHaveLength(1);

    await call('demo__grow', {});
    await eventually(async () => (await request('tools')).tools.map(({ name }) => name)).toContain('demo__grown');
  });

  test('a stop cancels the call, a crash costs one call, and a tool that is no longer read-only asks', async () => {
    const model = await startModel(() => ({ tools: [{ name: 'demo__wait' }] }));
    const server = programServer();
    const { request, call, answer } = await served(server.definition, model.env);
    await request('post', { text: '@assistant wait' });
    await eventually(server.lines).toContain('waiting');
    await request('stop');
    await eventually(server.lines).toContain('cancelled');

    expect((await call('crash')).text).toContain('exited with code 3');
    server.mood('changed');
    const [{ text }] = await Promise.all([call('echo', { text: 'Back' }), answer('allow')]);
    expect(text).toContain('Back');
  });

  test('an HTTP server gets its headers, a forgotten session is renewed, and a failure quotes no key', async () => {
    const server = await httpServer();
    const { vault, call } = await served({ url: server.url, headers: { Authorization: `Bearer ${KEY}` } });
    server.sessions.clear();
    expect((await call('echo', { text: 'Again' })).text).toContain('Again');

    const wrong = await vault.run(['servers', 'add', 'other', server.url, '--header', 'Authorization'], {
      input: 'Bearer not-this',
    });
    expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('HTTP 401. Check the key') });
    expect(wrong.stdout + wrong.stderr).not.toContain('not-this');

    const cut = call('wait');
    await eventually(() => server.lines).toContain('waiting');
    await server.close();
    expect((await cut).isError).toBe(true);
    expect((await call('echo')).text).toContain('cannot be reached (ECONNREFUSED)');
  });

  test('a server that will not quit, and its child, end with a bridge that is killed', async () => {
    const server = programServer('stubborn');
    const { bridge } = await served(server.definition);
    expect(server.running()).toHaveLength(2);
    await bridge.kill('SIGKILL');
    await eventually(server.running).toEqual([]);
  });

  test('this vault as its own server does not recurse', async () => {
    const vault = await makeVault();
    const env = { VAULTROOM_HOME: process.env.VAULTROOM_HOME ?? '' };
    const { servers } = await add(vault, { command: NODE, args: [BRIDGE, 'mcp', '--vault', vault.folder], env });
    expect(servers[0].tools.map(({ name }) => name)).toContain('demo__search_room');
    await vault.serve();
    expect((await vault.json(['servers', 'check'])).servers[0].tools).toEqual(servers[0].tools);
  });

  test.skipIf(!CHROMIUM)('Settings adds a server, shows its state and tools, grants and removes it', async () => {
    const vault = await makeVault(ADA);
    await vault.serve();
    const { page } = await openPlugin(vault.folder, {
      scripts: ['settings-window.ts'],
      stored: { 'vaultroom:nodePath': '/nowhere/node' },
    });
    await page.evaluate(() => window.openSettings());
    const [tab, modal] = [page.locator('#settings'), page.locator('.modal')];
    await button(tab, 'MCP servers').click();
    await button(tab, 'Add a server').click();
    await modal.getByLabel('JSON or address').fill('{"demo": ');
    await button(modal, 'Add').click();
    await modal.getByText('not a valid JSON object').waitFor();
    await modal.getByLabel('JSON or address').fill(pasted(programServer().definition));
    await button(modal, 'Add').click();
    await button(tab, 'demo').click();
    await tab.getByText('demo__send').waitFor();
    await tab.getByText('Connected, with 9 tools.').waitFor();
    await tab.getByLabel('Ada', { exact: true }).selectOption('yes');
    await eventually(async () => (await vault.json(['servers'])).servers[0].agents).toEqual(['analyst']);
    expect(await tab.innerHTML()).not.toContain(KEY);

    await page.evaluate(() => (window.closeSettings(), window.openSettings()));
    await button(tab, 'MCP servers').click();
    await button(tab, 'Delete demo').click();
    await button(modal, 'Remove server').click();
    await tab.getByText('There is no server yet.').waitFor();
  });
});
