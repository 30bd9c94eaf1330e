/** A piece of a document's text, with where it is. */
export interface Part {
  /** Plain text from a PDF, CSV from a sheet, Markdown from the others. Empty for a page or sheet that has none. */
  text: string;
  /** Of a PDF, from 1. */
  page?: number;
  sheet?: string;
  /** The heading that a .docx section starts with, which `text` holds too, or the label of a canvas's group. */
  heading?: string;
}

const KINDS = ['pdf', 'xlsx', 'docx', 'canvas'] as const;

export function kindOf(path: string): (typeof KINDS)[number] | undefined {
  // Office keeps a lock file, `~$Name.docx`, beside one that is open.
  if (/(^|\/)~\$[^/]*$/.test(path)) return undefined;
  const extension = path.slice(path.lastIndexOf('.')).toLowerCase();
  return KINDS.find((kind) => extension === `.${kind}`);
}

export function lengthOf(parts: Part[]): number {
  return parts.reduce((length, { text }) => length + text.length, 0);
}
