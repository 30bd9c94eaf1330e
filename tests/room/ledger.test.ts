import { expect, test } from 'vitest';
import { Device } from '../../bridge/device/device.ts';
import { Ledger } from '../../bridge/room/edits/ledger.ts';
import { scratchFolder } from '../support/folders.ts';

const HOUR = 3_600_000;

/** Gives a function that reads notes, each a list of passages with the same comment, and gives the new comments. */
function reader() {
  const device = new Device(scratchFolder(), process.env);
  return (notes, hours = 0) => {
    const ledger = new Ledger(device);
    const found = Object.entries(notes).flatMap(([path, passages]) =>
      passages.map((passage) => ({ path, passage, text: '@Ada check this' })),
    );
    const fresh = ledger.reconcile(new Set(Object.keys(notes)), found, Date.now() + hours * HOUR);
    ledger.save();
    return fresh.map(({ path, passage }) => `${path} ${passage}`);
  };
}

test('the same words in another place are new while the first comment stands', () => {
  const read = reader();
  expect(read({ a: ['rent'] })).toEqual(['a rent']);
  expect(read({ a: ['food', 'rent'], b: ['tax'] })).toEqual(['a food', 'b tax']);
  expect(read({ a: ['food, edited', 'rent'] }, 5)).toEqual([]);
});

test('long after a comment went, the same words are new, unless they stand at the same passage', () => {
  const read = reader();
  read({ a: ['rent'] });
  read({ a: [] });
  expect(read({ a: ['food'] }, 5)).toEqual(['a food']);
  expect(read({ b: ['rent'] }, 5)).toEqual([]);
});
