// A conversation that has a little of everything that the view draws.
import { ask, eventually, messages } from './browser.ts';
import { makeVault } from './command.ts';
import { startModel } from './model-server.ts';
import { openPlugin } from './obsidian.ts';

export const LISBON = `# Lisbon

The hotel costs 400 euros for three nights.

## Costs

Flights were 310 euros, and food about 180.

## Days

We fly home on Friday evening.
`;

const FILES = {
  'Trips/Lisbon.md': LISBON,
  'Trips/Budget.md': '---\ntags: [travel]\n---\nA trip may cost 1,000 euros.\n',
  'Vaultroom/Channels/reading/reading.md': '',
  'Vaultroom/Channels/work/work.md': '',
  'Vaultroom/Channels/general/Packing.md': '- [ ] Passport\n',
  'Vaultroom/Channels/general/Threads/porto/porto.md': '---\ntitle: A weekend in Porto\n---\n',
};

const ANSWER = `Yes. [[Lisbon]] comes to **€890**, and [[Budget]] allows €1,000.

| Item | Cost | Share |
| --- | ---: | ---: |
| Hotel, three nights | €400 | 45% |
| Flights | €310 | 35% |
| Food | €180 | 20% |

A fourth night adds $\\frac{400}{3} \\approx 133$ euros.

> [!warning] That would be €23 over
> Food for the extra day is not counted yet.`;

const EDITS = [
  { find: '400 euros for three', replace: '533 euros for four' },
  { find: 'Friday evening', replace: 'Saturday morning' },
];

/** Opens the plugin and asks the first question. `askForEdit` asks the second, which gets a suggestion and a memory. */
export async function openTrip(options) {
  const turns = [
    { tools: ['Lisbon', 'Budget'].map((name) => ({ name: 'read_live_file', args: { path: `Trips/${name}.md` } })) },
    ANSWER,
    {
      tools: [
        { name: 'edit_live_doc', args: { path: 'Trips/Lisbon.md', edits: EDITS } },
        { name: 'remember', args: { title: 'Morning flights', body: 'Prefers to fly home in the morning.' } },
      ],
    },
    'I suggested two changes to [[Lisbon]], and will remember that.',
  ];
  const model = await startModel(() => turns.shift());
  const vault = await makeVault(FILES, model.env);
  await vault.serve();
  const { page } = await openPlugin(vault.folder, { scripts: ['writing-window.ts'], ...options });
  const say = async (text) => {
    const before = await messages(page, 'agent').count();
    await ask(page, text);
    await eventually(() => messages(page, 'agent').count()).toBe(before + 1);
  };
  await say('Is Lisbon within my budget? What about a fourth night?');
  return { page, model, vault, askForEdit: () => say('Add the night. I prefer to fly home in the morning.') };
}
