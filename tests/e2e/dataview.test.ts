// Dataview's engine is not published as a package. Its stand-in reads the index by each way that the engine does.
import { describe, expect, test } from 'vitest';
import { CHROMIUM, composer, eventually } from '../support/browser.ts';
import { connectSocket } from '../support/clients.ts';
import { makeVault } from '../support/command.ts';
import { openPlugin } from '../support/obsidian.ts';

const FILES = {
  'Trips/Lisbon.md': '#trip [[Salary]]',
  'Trips/Porto.md': '#trip [[Lisbon]]',
  'Private/Salary.md': '#trip [[Lisbon]]',
  'Trips.base': 'filters: file.hasTag("trip")',
  'Private/pay.csv': 'pay\n9000',
  '.obsidian/app.json': '{"userIgnoreFilters": ["Private/"]}',
};

function installDataview() {
  class Link {
    constructor(path) {
      this.path = path;
    }
    withPath = (path) => new Link(path);
  }
  const [lisbon, porto, salary] = ['Trips/Lisbon.md', 'Trips/Porto.md', 'Private/Salary.md'];
  const resolvedLinks = { [lisbon]: { [salary]: 1 }, [porto]: { [lisbon]: 1 }, [salary]: { [lisbon]: 1 } };
  const paths = Object.keys(resolvedLinks);
  const pageOf = (path) => ({
    serialize: ({ links }) => ({
      file: {
        path,
        inlinks: [...links.getInverse(path)].map((from) => new Link(from)),
        tasks: [{ outlinks: Object.keys(resolvedLinks[path]).map((to) => new Link(to)) }],
      },
    }),
  });
  window.DataviewAPI = {
    version: { current: '0.5.68' },
    index: {
      initialized: true,
      pages: new Map(paths.map((path) => [path, pageOf(path)])),
      tags: { getInverse: () => new Set(paths) },
      links: { getInverse: (to) => new Set(paths.filter((from) => resolvedLinks[from][to])) },
      prefix: { get: () => new Set(paths) },
      csv: { get: async () => 'pay 9000' },
      vault: { getMarkdownFiles: () => paths.map((path) => ({ path })) },
      metadataCache: {
        resolvedLinks,
        getFirstLinkpathDest: (name) => ({ path: paths.find((path) => path.includes(name)) }),
      },
    },
    async queryMarkdown(query, origin) {
      const { index } = this;
      const csv = /csv\("(.*)"\)/.exec(query)?.[1];
      const seen = {
        csv: csv && (await index.csv.get(csv)),
        this: index.pages.get(origin)?.serialize(index).file.path,
        pages: paths.flatMap((path) => index.pages.get(path)?.serialize(index) ?? []),
        tagged: index.tags.getInverse('#trip').size,
        linking: index.links.getInverse(salary).size,
        all: [[...index.prefix.get('')], index.vault.getMarkdownFiles(), index.metadataCache.resolvedLinks],
        followed: index.metadataCache.getFirstLinkpathDest('Salary', origin),
      };
      return { successful: true, value: JSON.stringify(seen) };
    },
  };
}

describe.skipIf(!CHROMIUM)('dataview_query', () => {
  test('is offered while a plugin is attached, and sees only what the gate opens', async () => {
    const vault = await makeVault(FILES);
    const { request } = await connectSocket(await vault.serve());
    const listing = async () => (await request('tools')).tools.find(({ name }) => name === 'dataview_query');
    const query = async (query, path) =>
      (await request('callTool', { name: 'dataview_query', args: { query, path } })).text;
    expect(await listing()).toBeUndefined();

    const { page, unload } = await openPlugin(vault.folder);
    await composer(page).waitFor();
    const { name, description, input } = await listing();
    expect(JSON.stringify({ name, description, parameters: input }).length).toBeLessThanOrEqual(350);
    expect(await query('LIST')).toContain('not enabled');

    await page.evaluate(installDataview);
    const text = await query('```dataview\nTABLE file.inlinks FROM #trip\n```', 'Porto');
    expect(text).not.toContain('Private');
    expect(JSON.parse(text)).toMatchObject({
      this: 'Trips/Porto.md',
      pages: [{ file: { inlinks: [{ path: 'Trips/Porto.md' }], tasks: [{ outlinks: [{ path: 'Salary' }] }] } }, {}],
      tagged: 2,
      linking: 0,
      followed: null,
    });
    expect(await query('LIST', 'Private/Salary.md')).toContain('outside what');
    expect(await query('TABLE pay FROM csv("Private/pay.csv")')).toBe('There is no file Private/pay.csv.');
    expect(await query('```dataviewjs\nlist = dv.pages()\n```')).toContain('JavaScript is never run');
    expect(await query('[[Trips.base]]')).toContain('no way to run a Base');
    const base = await request('callTool', { name: 'read_live_file', args: { path: 'Trips.base' } });
    expect(base.text).toContain('hasTag');

    await page.evaluate(
      () => (window.DataviewAPI.queryMarkdown = window.DataviewAPI.queryMarkdown.bind(window.DataviewAPI)),
    );
    expect(await query('LIST')).toContain('cannot be kept to the notes');
    await unload();
    await eventually(listing).toBeUndefined();
  });
});
