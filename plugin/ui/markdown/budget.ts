// All texts on the screen share one budget for each task, so that neither one long message nor many at once hold up the
// window. What does not fit waits for a frame, and what is nearest to the screen goes first.

/** Script time is measured. Layout comes later, so it is bounded by weight, which is about a count of plain characters. */
const BUDGET = { milliseconds: 6, weight: 5000 };
/** What the reader can see gets more, since a gap there would flicker. */
const ON_SCREEN = 2;

interface Job {
  element: Element;
  weight: number;
  run(): void;
}

class Allowance {
  readonly #start = performance.now();
  #weight = 0;

  /** The first thing asked for always fits. */
  take(weight: number, share = 1): boolean {
    const isInTime = performance.now() - this.#start < BUDGET.milliseconds * share;
    const fits = this.#weight === 0 || (isInTime && this.#weight + weight <= BUDGET.weight * share);
    if (fits) this.#weight += weight;
    return fits;
  }
}

let allowance: Allowance | undefined;
/** A pop-out window has frames of its own, which go on while the main window is hidden. */
const waiting = new WeakMap<Window, Set<Job>>();

/** Whether this task has room to draw something of this weight. If so, it is counted. */
export function mayDrawNow(weight: number): boolean {
  if (!allowance) window.setTimeout(() => (allowance = undefined));
  return (allowance ??= new Allowance()).take(weight);
}

/** Runs `job` in a coming frame of its element's window. Returns a function that withdraws it. */
export function drawLater(job: Job): () => void {
  const view = job.element.ownerDocument.defaultView ?? window;
  const jobs = waiting.get(view) ?? new Set<Job>();
  if (!waiting.has(view)) view.requestAnimationFrame(() => void drawFrame(view, jobs));
  waiting.set(view, jobs.add(job));
  return () => jobs.delete(job);
}

async function drawFrame(view: Window, jobs: Set<Job>): Promise<void> {
  const distanceOf = ({ element }: Job) => {
    const { top, bottom } = element.getBoundingClientRect();
    return Math.max(0, -bottom, top - view.innerHeight);
  };
  const inOrder = [...jobs].map((job) => ({ job, distance: distanceOf(job) })).sort((a, b) => a.distance - b.distance);
  const frame = new Allowance();
  for (const { job, distance } of inOrder) {
    if (!frame.take(job.weight, distance === 0 ? ON_SCREEN : 1)) break;
    if (jobs.delete(job)) job.run();
    // Preact draws in a microtask, which so counts towards the time.
    await Promise.resolve();
  }
  if (jobs.size > 0) view.requestAnimationFrame(() => void drawFrame(view, jobs));
  else waiting.delete(view);
}
