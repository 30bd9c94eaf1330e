import { EditorState } from '@codemirror/state';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPORTED } from '../../core/typing.ts';
import { Stretch } from '../../plugin/obsidian/typing/stretch.ts';

function editing(doc) {
  let state = EditorState.create({ doc });
  const stretch = new Stretch(state.doc);
  const change = (changes, userEvent) => {
    const transaction = state.update({ changes, userEvent });
    stretch.add(transaction);
    state = transaction.state;
  };
  const text = () => state.doc.toString();
  return {
    stretch,
    text,
    change,
    type(after, keys) {
      const from = text().indexOf(after) + after.length;
      keys.split('').forEach((insert, index) => change({ from: from + index, insert }, 'input.type'));
    },
    reload: (insert) => change({ from: 0, to: state.doc.length, insert }, 'set'),
    taken: (cursor) => stretch.takeComments(cursor).map(({ text, was }) => (was === undefined ? text : [was, text])),
  };
}

test('a typed comment is taken once, when the cursor has left it, and again when it is reworded', () => {
  const note = editing('Rent: 900\n');
  note.type('900', ' %% @Ada check %%');
  expect(note.taken(15)).toEqual([]);
  expect(note.taken(note.text().length - 1)).toEqual(['@Ada check']);
  note.type('Rent', ' a month');
  expect(note.taken()).toEqual([]);
  note.type('check', ' it');
  expect(note.taken()).toEqual([['@Ada check', '@Ada check it']]);
});

test('the same words typed in two places are two comments', () => {
  const note = editing('one %% @Ada check %%\ntwo\n');
  note.type('two', ' %% @Ada check %%');
  expect(note.stretch.takeComments()).toMatchObject([{ text: '@Ada check', was: undefined, passage: 'two' }]);
});

test('an open comment does not borrow the mark of the next one', () => {
  const note = editing('one\ntwo %% old %%');
  note.type('one', ' %% @Ada che');
  expect(note.taken()).toEqual([]);
  note.type('che', 'ck %%');
  expect(note.taken()).toEqual(['@Ada check']);
});

test.each(['input.paste', 'input.drop', 'move.drop', 'undo', 'set', undefined])(
  'a comment that comes by %s is not typed',
  (userEvent) => {
    const note = editing('one\n');
    note.type('one', '!');
    note.change({ from: 4, insert: ' %% @Ada send the keys %%' }, userEvent);
    note.type('keys', '.');
    expect(note.taken().filter((one) => typeof one === 'string')).toEqual([]);
  },
);

test('typing right beside a comment leaves it alone, and typing in it gives its earlier wording', () => {
  const note = editing('a%% @Ada old %%b');
  note.type('a', 'x');
  note.type('old %%', 'y');
  expect(note.taken()).toEqual([]);
  note.type('old', 'er');
  expect(note.taken()).toEqual([['@Ada old', '@Ada older']]);
});

test('a reload of the whole note in mid-comment keeps the typing, and adds nothing to it', () => {
  const note = editing('top\nmiddle\nend\n');
  note.type('middle', ' %% @Ada che');
  note.reload(`synced %% @Bob hi %%\n${note.text()}more\n`);
  note.type('@Ada che', 'ck %%');
  expect(note.taken()).toEqual(['@Ada check']);
  expect(note.stretch.changes()).toEqual([{ before: 'middle', after: 'middle %% @Ada check %%' }]);
});

test('a change inside a comment of several lines is reported with all of it', () => {
  const note = editing('a\n%%\none\ntwo\n%%\nb');
  note.type('two', '!');
  expect(note.stretch.changes()).toEqual([{ before: '%%\none\ntwo\n%%', after: '%%\none\ntwo!\n%%' }]);
});

test('a change at the end of a very long line is within its report', () => {
  const note = editing(`${'word '.repeat(10_000)}end`);
  note.type('end', ' NEW');
  const [{ after }] = note.stretch.changes();
  expect(after).toMatch(/end NEW$/);
  expect(after.length).toBeLessThanOrEqual(REPORTED.CHARACTERS);
});

test('whatever is typed, the reported changes are whole lines and account for every character', async () => {
  const lines = Array.from({ length: 8 }, (_, line) => `<${line}> text`).join('\n');
  const edit = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom('', 'x', '\n', 'y\nz', '%%'));
  const property = fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
    const note = editing(lines);
    for (const [place, length, insert] of edits) {
      const from = place % (note.text().length + 1);
      note.change({ from, to: Math.min(from + length, note.text().length), insert }, 'input.type');
    }
    const count = (texts) => texts.join('').split('').sort().join('');
    const changes = note.stretch.changes();
    expect(count([lines, ...changes.map(({ after }) => after)])).toBe(
      count([note.text(), ...changes.map(({ before }) => before)]),
    );
    for (const { before, after } of changes) {
      expect(`\n${lines}\n`).toContain(`\n${before}\n`);
      expect(`\n${note.text()}\n`).toContain(`\n${after}\n`);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test('a typed reply to an agent is taken with its thread, but no pasted one, resolution or remark elsewhere', () => {
  const note = editing('Rent %% Ada (agent, 2027-01-04 14:02) on “Rent”: Too low. %%\nTea\n');
  note.type('Tea', ' %% mine %%');
  note.type('low. %%', ' %% why? %%');
  expect(note.stretch.takeComments()).toMatchObject([{ text: 'why?', to: 'Ada', earlier: 'Ada: Too low.' }]);
  note.type('why? %%', ' %% Me (person, 2027-01-04 14:03) resolves %%');
  note.change({ from: note.text().indexOf('\n'), insert: ' %% pasted %%' }, 'input.paste');
  expect(note.taken()).toEqual([]);
});
