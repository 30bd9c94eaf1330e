// What .xlsx and .docx share: a zip of XML files that name each other through relationships (ECMA-376, part 2).
import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { messageOf } from '../../core/errors.ts';
import { checkLimit } from '../../core/limits.ts';
import { oneLine } from '../../core/text.ts';
import { children, treeBuilder, type XmlElement, type XmlListener, xmlParser } from './xml.ts';

export interface Relationship {
  id: string;
  /** The last word of its type, which both editions of the format share: `styles`, `worksheet`. */
  type: string;
  /** A file's name in the zip, or an address outside it. */
  target: string;
}

/** How the files of Office 97 begin, and the encrypted ones of every later version. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

export function damaged(cause: unknown): Error {
  const detail = oneLine(messageOf(cause), 100).replace(/\.( .*)?$/, '');
  return new Error(
    `It is damaged, or is not what its name says (${detail}). Save it again from the program that made it.`,
    { cause },
  );
}

export class OfficeFile {
  readonly #zip: ZipFile;
  /** Names compare without regard to case. */
  readonly #entries = new Map<string, Entry>();

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  static async open(bytes: Buffer): Promise<OfficeFile> {
    if (bytes.subarray(0, 4).equals(COMPOUND_FILE)) {
      throw new Error(
        bytes.includes('EncryptedPackage', 0, 'utf16le')
          ? 'It is protected by a password. Save a copy without one.'
          : 'It is in the format of Office 97 (.doc or .xls), whatever its name. Save it as .docx or .xlsx.',
      );
    }
    let file: OfficeFile;
    let unpacked = 0;
    try {
      file = new OfficeFile(await fromBufferPromise(bytes));
      for await (const entry of file.#zip.eachEntry()) {
        file.#entries.set(entry.fileName.toLowerCase(), entry);
        unpacked += entry.uncompressedSize;
      }
    } catch (error) {
      throw damaged(error);
    }
    // yauzl stops an entry that unpacks to more than it declares.
    checkLimit('UNPACKED_BYTES', unpacked, 'Its unpacked size', 'Split the file.');
    return file;
  }

  /** The workbook or the document, which must have the root element `name`, and what it refers to. */
  async main(name: string): Promise<{ root: XmlElement; related: Relationship[] }> {
    const file = (await this.relationshipsOf('')).find(({ type }) => type === 'officeDocument')?.target;
    const root = await this.tree(file);
    if (!file || root?.name !== name) throw damaged(`it holds no ${name}`);
    return { root, related: await this.relationshipsOf(file) };
  }

  async relationshipsOf(file: string): Promise<Relationship[]> {
    const folder = posix.dirname(file);
    const list = await this.tree(posix.join(folder, '_rels', `${posix.basename(file)}.rels`));
    return children(list, 'Relationship').map(({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => ({
      id: Id,
      type: posix.basename(Type),
      target:
        TargetMode === 'External' ? Target : posix.join(Target.startsWith('/') ? '/' : `/${folder}`, Target).slice(1),
    }));
  }

  /** A file's root element. Undefined when there is no such file. */
  async tree(file: string | undefined): Promise<XmlElement | undefined> {
    if (file === undefined || !this.#entries.has(file.toLowerCase())) return undefined;
    const builder = treeBuilder();
    await this.stream(file, builder);
    return builder.document.children[0];
  }

  /** Parses a file as it unpacks, so that it is never whole in memory. */
  async stream(file: string, listener: XmlListener): Promise<void> {
    try {
      const entry = this.#entries.get(file.toLowerCase());
      if (!entry) throw new Error(`${file} is missing`);
      const parser = xmlParser(listener);
      const decoder = new TextDecoder();
      const chunks: AsyncIterable<Buffer> = await this.#zip.openReadStreamPromise(entry);
      let checksum = 0;
      let waiting = '';
      for await (const chunk of chunks) {
        checksum = crc32(chunk, checksum);
        waiting += decoder.decode(chunk, { stream: true });
        // The parser reads an unfinished text again at each write, which would cost the square of its length.
        if (!chunk.includes('<')) continue;
        parser.write(waiting);
        waiting = '';
      }
      parser.write(waiting).end();
      if (checksum !== entry.crc32) throw new Error(`${file} fails its checksum`);
    } catch (error) {
      throw damaged(error);
    }
  }
}
