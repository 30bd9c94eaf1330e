/** Turns texts into vectors that lie close together when the texts mean much the same. */
export interface Embedder {
  /**
   * A vector a text, in order. An `urgent` call goes before others, and fails at once. Any other is retried, and gives
   * an empty vector for a text that is refused by itself. Errors are worded for the person.
   */
  embed(texts: string[], options: { urgent: boolean; signal: AbortSignal }): Promise<Float32Array[]>;
  close(): void;
}

/** How a family of models was trained to be used. Neither an endpoint nor an ONNX export tells this. */
export interface Habits {
  queryPrefix: string;
  passagePrefix: string;
  pooling: 'mean' | 'cls' | 'last_token';
}

const RETRIEVAL = 'Represent this sentence for searching relevant passages: ';

const FAMILIES: [RegExp, Partial<Habits>][] = [
  [/\be5-(small|base|large)/, { queryPrefix: 'query: ', passagePrefix: 'passage: ' }],
  [/nomic-embed-text/, { queryPrefix: 'search_query: ', passagePrefix: 'search_document: ' }],
  [/embeddinggemma/, { queryPrefix: 'task: search result | query: ', passagePrefix: 'title: none | text: ' }],
  [/arctic-embed(2|-\w+-v2)/, { queryPrefix: 'query: ', pooling: 'cls' }],
  [/\bbge-\w+-en|mxbai-embed-large|arctic-embed/, { queryPrefix: RETRIEVAL, pooling: 'cls' }],
  [/\bbge-/, { pooling: 'cls' }],
  [/qwen3-embedding/, { pooling: 'last_token' }],
];

export function habitsOf(model: string): Habits {
  const [, habits] = FAMILIES.find(([name]) => name.test(model.toLowerCase())) ?? [];
  return { queryPrefix: '', passagePrefix: '', pooling: 'mean', ...habits };
}
