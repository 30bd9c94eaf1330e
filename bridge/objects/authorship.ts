import { hash } from 'node:crypto';
import * as z from 'zod';
import type { Device } from '../device/device.ts';

/**
 * Which cells, shapes and slide elements an agent wrote last. Each kind of object marks an element by its place and
 * content, so a person's change to either makes it theirs. So does anything that this device has not seen written.
 */
export class Authorship {
  readonly #device: Device;

  constructor(device: Device) {
    this.#device = device;
  }

  of(path: string): (mark: string) => boolean {
    let marks: Set<string> | undefined;
    return (mark) => (marks ??= new Set(this.#device.readDerived(fileOf(path), z.array(z.string())))).has(digest(mark));
  }

  set(path: string, marks: string[]): void {
    this.#device.write(fileOf(path), JSON.stringify(marks.map(digest)));
  }
}

function fileOf(path: string): string {
  return `authorship/${digest(path)}.json`;
}

function digest(text: string): string {
  return hash('sha256', text).slice(0, 20);
}
