import { components, create, type AnyDocument, type BM25Params, type TokenScore, type Tokenizer } from '@orama/orama';
import type { Fields, Match, Passage } from './passage.ts';

/** Fields are indexed in this order, and the asides must be last: see word-order.ts. */
const SCHEMA = {
  body: 'string',
  names: 'string',
  topic: 'string',
  context: 'string',
  tags: 'string',
  aside: 'string',
} as const;

export interface Document {
  /** The passage's number, as text. */
  id: string;
  source: string;
  passage: Passage;
}

/** What stands behind Orama's extension points. */
export interface Parts {
  tokenizer: Tokenizer;
  documents: {
    store(document: Document): void;
    get(id: number): Match;
    /** The postings of a removed passage stay until the next compaction, and no search counts them. */
    remove(id: number): void;
    count(): number;
  };
  index: {
    insert(id: number, field: string, text: string): void;
    search(terms: string[], relevance: Required<BM25Params>): TokenScore[];
  };
}

/** An Orama database over our own index, tokenizer and documents store. */
export function createOrama({ tokenizer, documents, index }: Parts) {
  const indexComponent: ReturnType<typeof components.index.createIndex> = {
    ...components.index.createIndex(),
    insert(_component, _store, field, _id, id, value) {
      if (typeof value === 'string' && value !== '') index.insert(id, field, value);
    },
    search: (_store, query, { tokenize }, _language, _fields, _exact, _tolerance, _boost, relevance) =>
      index.search(tokenize(query), relevance),
  };
  const documentsStore: ReturnType<typeof components.documentsStore.createDocumentsStore> = {
    ...components.documentsStore.createDocumentsStore(),
    store(_store, _id, _number, document: Document) {
      documents.store(document);
      return true;
    },
    get: (_store, id): AnyDocument => documents.get(Number(id)),
    remove(_store, _id, id) {
      documents.remove(id);
      return true;
    },
    count: () => documents.count(),
  };
  const orama = create({
    schema: SCHEMA,
    sort: { enabled: false },
    components: {
      tokenizer,
      index: indexComponent,
      documentsStore,
      // The compiler has checked the documents.
      validateSchema: () => undefined,
      formatElapsedTime: () => 0,
      getDocumentProperties: ({ passage }: Partial<Document>, paths) =>
        passage && paths.length > 0 ? fieldsOf(passage) : {},
    },
  });
  // Orama keeps a string and a Map entry for every id that it has ever seen, and has no component for that. Our ids
  // are its numbers already, so these two stand-ins hold nothing: memory stays flat, and a restart has nothing to fill.
  orama.internalDocumentIDStore.idToInternalId = new NumbersById();
  orama.internalDocumentIDStore.internalIdToId = new Proxy([], {
    get: (_, key) => (key === 'length' ? Infinity : String(Number(key) + 1)),
  });
  return orama;
}

/** Orama passes over a field that is undefined. */
function fieldsOf({ body, names, topic, context, tags, aside }: Fields) {
  const given = (text: string) => text || undefined;
  return { body, names: given(names), topic: given(topic), context, tags: given(tags), aside: given(aside) };
}

class NumbersById extends Map<string, number> {
  override get(id: string): number {
    return Number(id);
  }
}
