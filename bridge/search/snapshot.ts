import type { Device } from '../device/device.ts';
import { readSnapshotFile, writeSnapshotFile } from '../device/snapshot-file.ts';
import { SavedArrays } from './engine/arrays.ts';
import { FileIndex } from './file-index.ts';

const FILE = 'search.index';
/** Raise it with any change to terms, passages, prominence or the saved arrays. */
export const VERSION = 7;
/** Saving is worth its time once the next start would have to repeat this share of a whole build. */
const WORTHWHILE_SHARE = 0.01;

/** The index's copy in the device folder. It only saves time, so a failure is logged and goes no further. */
export class Snapshot {
  readonly #device: Device;
  #savedWork = 0;
  #writes = Promise.resolve();

  constructor(device: Device) {
    this.#device = device;
  }

  /** The saved index, or an empty one. */
  async load(): Promise<FileIndex> {
    try {
      const sections = await readSnapshotFile(this.#device.path(FILE), VERSION);
      if (sections) return FileIndex.load(new SavedArrays(sections));
    } catch (error) {
      this.#device.log('The search index is built again', error);
    }
    return new FileIndex();
  }

  /** Saves `index` as it is at the call, if that is worthwhile. Resolves when all saves so far have ended. */
  async save(index: FileIndex): Promise<void> {
    if (index.work - this.#savedWork > index.worth * WORTHWHILE_SHARE) {
      this.#savedWork = index.work;
      const earlier = this.#writes;
      this.#writes = this.#write(index).then(() => earlier);
    }
    await this.#writes;
  }

  async #write(index: FileIndex): Promise<void> {
    try {
      await writeSnapshotFile(this.#device.path(FILE), VERSION, index.save());
    } catch (error) {
      this.#device.log('The search index could not be saved', error);
    }
  }
}
