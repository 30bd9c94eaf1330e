import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { checkLimit } from '../../core/limits.ts';
import { decodeStrictly } from '../vault/vault.ts';

/** Prints text from notes or models. Control characters go, since a terminal would obey them. */
export function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, ''));
}

export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    if (!Buffer.isBuffer(chunk)) continue;
    chunks.push(chunk);
    checkLimit('MESSAGE_BYTES', (bytes += chunk.length), 'The input', 'Put the text in a note, and link to it.');
  }
  return decodeStrictly(Buffer.concat(chunks));
}

/** Asks without showing what is typed, or reads what is piped in. A secret in an argument would stay in the shell's history. */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return (await readStdin()).trim();
  process.stderr.write(question);
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: silence, terminal: true });
  try {
    return (await terminal.question('')).trim();
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
