/** What a server sent. */
export interface Body {
  /** After any redirects. */
  url: string;
  /** With `unstated`, the bytes decide. */
  format: 'html' | 'text' | 'pdf' | 'unstated';
  contentType: string;
  bytes: Uint8Array;
}

/** Throws for a type that has no text, so that it is not downloaded. */
export function formatOf(contentType: string): Body['format'] {
  const type = /^[\w.+-]{1,40}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0];
  if (!type || type.endsWith('/octet-stream')) return 'unstated';
  if (type === 'text/html' || type === 'application/xhtml+xml') return 'html';
  if (type === 'application/pdf') return 'pdf';
  if (/^text\/|[/+-](json|jsonl|ndjson|xml|yaml|toml|javascript|sh)$/.test(type)) return 'text';
  throw new Error(`it is ${type}, and only HTML, text and PDF can be read`);
}
