import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectMcp, connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { until } from '../support/errands.ts';
import { scratchFolder } from '../support/folders.ts';
import { programServer } from '../support/mcp-servers.ts';

const path = 'Vaultroom/Agents/ada.md';

test.each(['removed', 'deleted, then added', 'deleted, then imported'])(
  'an agent that is %s passes on no grant',
  async (how) => {
    const vault = await makeVault({ [path]: '---\nname: Ada\n---\n' });
    const bridge = await vault.serve();
    const { request } = await connectSocket(bridge);
    const json = JSON.stringify({ mcpServers: { demo: programServer().definition } });
    await request('addServers', { json, agents: ['ada', 'assistant'] });
    await request('checkServers');
    await request('setWeb', { agent: 'ada', on: true, allow: 'nas.test:80' });
    const sent = (await connectMcp(vault, '--agent', 'ada')).call('demo__send', { text: 'Hello' });
    await until(async () => expect((await request('permissions')).requests).toHaveLength(1));
    await request('answerPermission', { id: (await request('permissions')).requests[0].id, answer: 'always' });
    await sent;
    expect((await request('permissions')).allowed).toMatchObject([{ agent: 'ada' }]);

    if (how === 'removed') await request('removeAgent', { path });
    else rmSync(join(vault.folder, path));
    if (how.endsWith('added')) expect((await request('addAgent', { name: 'Ada', role: '' })).id).toBe('ada');
    if (how.endsWith('imported'))
      await request('importAgents', { file: join(scratchFolder({ 'a.json': '[{"name": "Ada"}]' }), 'a.json') });

    expect((await request('web')).agents.filter(({ on, allowed }) => on || allowed.length > 0)).toEqual([]);
    expect((await request('servers')).servers[0].agents).toEqual(['assistant']);
    expect((await request('permissions')).allowed).toEqual([]);
  },
);
