import { expect, test } from 'vitest';
import { parseFields } from '../../core/errors.ts';
import { agentProperties, channelProperties } from '../../core/notes.ts';
import { isSafeName, slugOf } from '../../core/paths.ts';
import { linkTo } from '../../core/wikilink.ts';

const agent = (fields) => parseFields(agentProperties, { name: 'Ada', ...fields });

test('an agent needs only a name', () => {
  expect(agent({ model: null, role: '' })).toEqual({
    ...{
      scheduler: true,
      schedulerAsk: false,
      late: 'fire',
      firingLimit: '30m',
      perDay: 100,
      subagents: 5,
      chainDepth: 8,
    },
    name: 'Ada',
    role: '',
    tags: [],
    access: 'write',
  });
});

test('properties are read as people type them', () => {
  expect(
    agent({ Tags: '#money, travel #food', ACCESS: 'Suggest', 'voice speed': '1,1', memory_dir: '.\\Team\\Memory\\' }),
  ).toMatchObject({
    tags: ['money', 'travel', 'food'],
    access: 'suggest',
    voiceSpeed: 1.1,
    memoryDir: 'Team/Memory',
  });
});

test.each([
  [{ name: null }, 'name: is missing'],
  [{ access: 'all' }, 'access: must be write or suggest'],
  [{ voiceSpeed: '1.3' }, 'voiceSpeed: must be a number from 0.8 to 1.2'],
  [{ id: '../x' }, 'id: must work as a file name'],
  [{ memoryDir: '../x' }, 'memoryDir: must be a path inside the vault'],
  [{ memoryDir: '/srv/x' }, 'memoryDir: must be relative to the vault'],
  [{ memoryDir: '.git/x' }, 'memoryDir: cannot be a dot-folder'],
  [{ Name: 'Other' }, 'name: is given twice'],
])('%j is refused by field', (fields, message) => expect(() => agent(fields)).toThrow(message));

test('a channel reads the whole vault only when it has no reads', () => {
  expect(channelProperties.parse({}).reads).toEqual(['']);
  expect(channelProperties.parse({ reads: null }).reads).toEqual([]);
  expect(channelProperties.parse({ read: ['Work/', '[[Plans|p]]'] }).reads).toEqual(['Work', 'Plans']);
});

test.each([
  ['Lisbon: costs/2026?', 'lisbon-costs-2026'],
  ['../../x', 'x'],
  ['Встреча 同步', 'встреча-同步'],
  ['???', 'memory'],
  ['CON', 'con-memory'],
  ['字'.repeat(200), '字'.repeat(60)],
])('%j names the file %j', (title, slug) => {
  expect(slugOf(title, 'memory')).toBe(slug);
  expect(isSafeName(slug)).toBe(true);
});

test('a link carries the path, and a heading that Obsidian can match', () => {
  expect(linkTo('Trips/Lisbon.md', 'Costs: food | drink')).toBe(
    '[[Trips/Lisbon#Costs food drink|Lisbon › Costs food drink]]',
  );
  expect(linkTo('Lisbon.md')).toBe('[[Lisbon]]');
});
