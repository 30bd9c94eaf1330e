/** How far beyond the view, in pixels, rows are drawn. */
const MARGIN = 500;

/** Where the rows of a list lie: by their measured height once they have been drawn, and by an estimate until then. */
export class RowLayout<Item extends { id: string }> {
  readonly #estimate: (item: Item) => number;
  readonly #heights = new Map<string, number>();
  #items: readonly Item[] = [];
  /** The top of each row, and last the bottom of the list. */
  #tops: number[] | undefined;

  constructor(estimate: (item: Item) => number) {
    this.#estimate = estimate;
  }

  /** In the order of their ids. */
  set items(items: readonly Item[]) {
    if (items !== this.#items) this.#tops = undefined;
    this.#items = items;
  }

  measure(id: string, height: number): void {
    if (this.#heights.get(id) !== height) this.#tops = undefined;
    this.#heights.set(id, height);
  }

  topOf(id: string): number | undefined {
    const index = this.#indexOf(id);
    return this.#items[index]?.id === id ? this.#top(index) : undefined;
  }

  /** The top of that row, or else of the next. */
  topFrom(id: string): number {
    return this.#top(this.#indexOf(id));
  }

  rowAt(offset: number): { id: string; top: number } | undefined {
    const index = this.#indexAt(offset);
    const id = this.#items[index]?.id;
    return id === undefined ? undefined : { id, top: this.#top(index) };
  }

  /** The rows to draw for a view that starts within the row `id`, or else ends with the list; and the room left out. */
  rangeAround(id: string | undefined, viewHeight: number) {
    const count = this.#items.length;
    const total = this.#top(count);
    const index = id === undefined ? count : this.#indexOf(id);
    const start = this.#indexAt((index < count ? this.#top(index) : total - viewHeight) - MARGIN);
    const end = Math.min(count, this.#indexAt(this.#top(Math.min(index + 1, count)) + viewHeight + MARGIN) + 1);
    return { start, end, above: this.#top(start), below: total - this.#top(end) };
  }

  #top(index: number): number {
    if (!this.#tops) {
      let top = 0;
      this.#tops = [0, ...this.#items.map((item) => (top += this.#heights.get(item.id) ?? this.#estimate(item)))];
    }
    return this.#tops[index] ?? 0;
  }

  #indexAt(offset: number): number {
    return Math.max(0, this.#firstWhere((index) => this.#top(index) > offset) - 1);
  }

  #indexOf(id: string): number {
    return this.#firstWhere((index) => (this.#items[index]?.id ?? '') >= id);
  }

  #firstWhere(isPast: (index: number) => boolean): number {
    let [low, high] = [0, this.#items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isPast(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
