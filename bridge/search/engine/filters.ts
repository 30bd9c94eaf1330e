import type { Filter, Query } from '../query.ts';
import { ID_SHIFT, postingOf } from './postings.ts';
import type { Request, Stores } from './request.ts';
import { plain, tagTerm, termsOf } from './terms.ts';
import type { View } from './view.ts';

type Test = (id: number) => boolean;

/** Whether a passage meets the query's filters and phrases. It does not ask the view. */
export function testOf(query: Query, request: Request, stores: Stores, view: View): Test {
  const { table } = stores;
  const { within, filters, phrases } = query;
  const testFor = ({ key, value }: Filter): Test => {
    // A slash at the end makes it a whole folder's name.
    const part = value.endsWith('/') ? `/${value}` : value;
    if (key === 'path') return bySource(stores, (source) => `/${plain(source)}`.includes(part));
    return key === 'tag' ? tagTest(value, stores) : authorTest(value, stores, view);
  };
  // A message has one author, so several `from:` are alternatives.
  const isAlternative = ({ key, isNegated }: Filter) => key === 'from' && !isNegated;
  const authors = filters.filter(isAlternative).map(testFor);
  const tests = filters
    .filter((filter) => !isAlternative(filter))
    .map((filter): Test => {
      const test = testFor(filter);
      return (id) => test(id) !== filter.isNegated;
    });
  if (authors.length > 0) tests.push((id) => authors.some((test) => test(id)));
  if (within) {
    const holds = (time = 0) => time !== 0 && time >= within.from && time < within.to;
    const changed = bySource(stores, (source) => holds(request.changedAt?.(source)));
    tests.push((id) => holds(table.timeOf(id)) || (!table.isMessage(id) && changed(id)));
  }
  tests.push(...phrases.map((phrase) => phraseTest(phrase, stores)));
  const { unfinished } = request;
  if (unfinished !== undefined) tests.push((id) => table.sourceOf(id) !== unfinished);
  return tests.length === 0 ? () => true : (id) => tests.every((test) => test(id));
}

/** Asks once for a source's passages in a row. */
function bySource({ table }: Stores, test: (source: string) => boolean): Test {
  let source = -1;
  let answer = false;
  return (id) => {
    if (table.sourceNumberOf(id) !== source) answer = test(table.sourceOf(id));
    source = table.sourceNumberOf(id);
    return answer;
  };
}

function tagTest(tag: string, { table, vocabulary, postings }: Stores): Test {
  const list = postings.of(vocabulary.find(tagTerm(tag)));
  const notes = new Set<number>();
  for (const posting of list) {
    const id = posting >>> ID_SHIFT;
    if (table.lengthOf(id) !== 0) notes.add(table.sourceNumberOf(id));
  }
  return (id) => (table.isMessage(id) ? postingOf(list, id) !== 0 : notes.has(table.sourceNumberOf(id)));
}

/** A whole name is meant if somebody has it; else it may be one word of a name. */
function authorTest(wanted: string, { table }: Stores, view: View): Test {
  const among = (parts: (name: string) => string[]) =>
    [...view.speakers].flatMap(([author, { names }]) =>
      names.map(plain).flatMap(parts).includes(wanted) ? author : [],
    );
  const whole = among((name) => [name]);
  const authors = new Set(whole.length > 0 ? whole : among((name) => name.split(/\s+/)));
  return (id) => table.isMessage(id) && authors.has(table.authorOf(id));
}

function phraseTest(phrase: string, { vocabulary, postings, asides, order }: Stores): Test {
  const terms = termsOf(phrase).map((term) => vocabulary.find(term));
  const lists = terms.map((term) => ({ shown: postings.of(term), aside: asides.of(term) }));
  const prints = terms.map((term) => vocabulary.prints[term] ?? 0);
  // The postings make sure of the words, and the prints of their order.
  return (id) =>
    lists.every(({ shown, aside }) => postingOf(shown, id) || postingOf(aside, id)) && order.hasPhrase(id, prints);
}
