import type { Progress, RoomEvent } from '../../core/protocol.ts';

/** What happens in the room, for whoever is looking. */
export class Events {
  readonly #listeners = new Set<(event: RoomEvent) => void>();

  readonly publish = (event: RoomEvent): void => {
    for (const listener of this.#listeners) listener(event);
  };

  progress(task: string, progress: Progress | undefined): void {
    this.publish({ type: 'progress', task, progress });
  }

  readonly subscribe = (listener: (event: RoomEvent) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}
