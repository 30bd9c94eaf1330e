import { ArrowDown } from 'lucide';
import type { ComponentChildren, Ref, TargetedMouseEvent } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from './icon.tsx';
import { RowLayout } from './row-layout.ts';

/** How near an end, in pixels, more rows are asked for. */
const NEAR_END = 1200;
/** The pixels left above a row that is scrolled to. */
const HEADROOM = 80;

export interface ListHandle {
  scrollToEnd(): void;
  /** To that row, or else the next. */
  scrollTo(id: string): void;
}

interface Props<Item> {
  /** In the order of their ids. */
  items: readonly Item[];
  estimateHeight: (item: Item) => number;
  renderItem: (item: Item, previous: Item | undefined) => ComponentChildren;
  onNearTop: () => void;
  /** Whether rows after the last are still to be loaded. */
  hasNewer: boolean;
  onNearBottom: () => void;
  onGoToEnd: () => void;
  /** The id of the element that names the list. */
  labelledBy: string;
  handle: Ref<ListHandle | null>;
  /** What follows the rows. It is always drawn. */
  children: ComponentChildren;
}

/**
 * Draws only the rows in view. It follows the end while the reader is there; elsewhere it holds a row near the top
 * still, whatever is added, removed or resized around it.
 */
export function VirtualList<Item extends { id: string }>(props: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRef<HTMLDivElement>(null);
  const [layout] = useState(() => new RowLayout(props.estimateHeight));
  /** Undefined while the list follows its end. */
  const anchor = useRef<{ id: string; top: number } | undefined>(undefined);
  /** The row being scrolled to, until the rows around it are measured. */
  const goal = useRef<string | undefined>(undefined);
  const lastScrollTop = useRef(0);
  const [, setDrawn] = useState({});
  const redraw = () => setDrawn({});

  layout.items = props.items;
  const range = layout.rangeAround(anchor.current?.id, scroller.current?.clientHeight ?? 0);

  /** The row just below the headroom, so that one that was scrolled to stays put while those above it fill in. */
  const heldAt = (scrollTop: number) => layout.rowAt(scrollTop + HEADROOM + 1);

  const settle = () => {
    const element = scroller.current;
    // A hidden tab has no size to measure.
    if (!element?.clientHeight) return;
    for (const row of rows.current?.querySelectorAll<HTMLElement>(':scope > [data-id]') ?? []) {
      layout.measure(row.dataset.id ?? '', row.getBoundingClientRect().height);
    }
    if (goal.current !== undefined) {
      element.scrollTop = layout.topFrom(goal.current) - HEADROOM;
      anchor.current = isAtEnd(element) && !props.hasNewer ? undefined : heldAt(element.scrollTop);
    } else if (anchor.current) {
      const shift = (layout.topOf(anchor.current.id) ?? anchor.current.top) - anchor.current.top;
      // When rows are dropped above, the browser may already have cut the position short.
      if (shift !== 0) element.scrollTop = (isAtEnd(element) ? lastScrollTop.current : element.scrollTop) + shift;
      anchor.current = heldAt(element.scrollTop);
    } else {
      element.scrollTop = element.scrollHeight;
    }
    lastScrollTop.current = element.scrollTop;
    const next = layout.rangeAround(anchor.current?.id, element.clientHeight);
    if (next.start !== range.start || next.end !== range.end) return redraw();
    goal.current = undefined;
    if (element.scrollTop < NEAR_END) props.onNearTop();
    if (props.hasNewer && isAtEnd(element, NEAR_END)) props.onNearBottom();
  };
  const latestSettle = useRef(settle);
  useLayoutEffect(() => (latestSettle.current = settle)());

  useLayoutEffect(() => {
    const element = scroller.current;
    // A pop-out window has observers of its own.
    const Observer = element?.ownerDocument.defaultView?.ResizeObserver;
    if (!element || !Observer) return;
    const observer = new Observer(() => latestSettle.current());
    for (const observed of [element, ...element.children]) observer.observe(observed);
    return () => observer.disconnect();
  }, []);

  const onScroll = () => {
    if (!scroller.current?.clientHeight) return;
    const { scrollTop } = scroller.current;
    if (scrollTop === lastScrollTop.current) return;
    const staysAtEnd = !anchor.current && scrollTop > lastScrollTop.current;
    anchor.current = !props.hasNewer && (isAtEnd(scroller.current) || staysAtEnd) ? undefined : heldAt(scrollTop);
    lastScrollTop.current = scrollTop;
    redraw();
  };

  /** What the reader expands opens where it is, rather than pushing them to its end. */
  const holdIfExpanding = ({ currentTarget, target }: TargetedMouseEvent<HTMLDivElement>) => {
    const isExpanding = [...currentTarget.querySelectorAll('[aria-expanded="false"]')].some((one) => one === target);
    if (isExpanding) anchor.current = layout.rowAt(currentTarget.scrollTop);
  };

  const scrollToEnd = () => {
    anchor.current = goal.current = undefined;
    redraw();
  };
  const scrollTo = (id: string) => {
    goal.current = id;
    anchor.current = { id, top: 0 };
    redraw();
  };
  useImperativeHandle(props.handle, () => ({ scrollToEnd, scrollTo }), []);

  return (
    <div class="vr-list">
      {/* Rows come and go as the reader scrolls, which a live region would read out. */}
      <div
        class="vr-scroller"
        ref={scroller}
        onScroll={onScroll}
        onClickCapture={holdIfExpanding}
        role="log"
        aria-live="off"
        aria-labelledby={props.labelledBy}
        tabIndex={0}
      >
        <div ref={rows} style={{ paddingTop: `${range.above}px`, paddingBottom: `${range.below}px` }}>
          {props.items.slice(range.start, range.end).map((item, place) => (
            <div key={item.id} data-id={item.id}>
              {props.renderItem(item, props.items[range.start + place - 1])}
            </div>
          ))}
        </div>
        <div class="vr-list-end">{props.children}</div>
      </div>
      {(anchor.current ?? props.hasNewer) && (
        <IconButton icon={ArrowDown} label="Go to the latest message" onClick={props.onGoToEnd} />
      )}
    </div>
  );
}

function isAtEnd({ scrollTop, scrollHeight, clientHeight }: HTMLElement, within = 2): boolean {
  return scrollHeight - scrollTop - clientHeight < within;
}
