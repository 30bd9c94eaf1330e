import { ArrowDown } from 'lucide';
import type { ComponentChildren, Ref, TargetedMouseEvent } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from './icon.tsx';
import { RowLayout } from './row-layout.ts';

/** How near the top, in pixels, older rows are asked for. */
const NEAR_TOP = 1200;

export interface ListHandle {
  scrollToEnd(): void;
}

interface Props<Item> {
  /** In the order of their ids. */
  items: readonly Item[];
  estimateHeight: (item: Item) => number;
  renderItem: (item: Item) => ComponentChildren;
  onNearTop: () => void;
  /** The id of the element that names the list. */
  labelledBy: string;
  handle: Ref<ListHandle | null>;
  /** What follows the rows. It is always drawn. */
  children: ComponentChildren;
}

/**
 * Draws only the rows in view. It follows the end while the reader is there; elsewhere it holds the first visible row
 * still, whatever is added, removed or resized around it.
 */
export function VirtualList<Item extends { id: string }>(props: Props<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRef<HTMLDivElement>(null);
  const [layout] = useState(() => new RowLayout(props.estimateHeight));
  /** Undefined while the list follows its end. */
  const anchor = useRef<{ id: string; top: number } | undefined>(undefined);
  const lastScrollTop = useRef(0);
  const [, setDrawn] = useState({});
  const redraw = () => setDrawn({});

  layout.items = props.items;
  const range = layout.rangeAround(anchor.current?.id, scroller.current?.clientHeight ?? 0);

  const settle = () => {
    const element = scroller.current;
    // A hidden tab has no size to measure.
    if (!element?.clientHeight) return;
    for (const row of rows.current?.querySelectorAll<HTMLElement>(':scope > [data-id]') ?? []) {
      layout.measure(row.dataset.id ?? '', row.getBoundingClientRect().height);
    }
    if (anchor.current) {
      const shift = (layout.topOf(anchor.current.id) ?? anchor.current.top) - anchor.current.top;
      if (shift !== 0) element.scrollTop += shift;
      anchor.current = layout.rowAt(element.scrollTop);
    } else {
      element.scrollTop = element.scrollHeight;
    }
    lastScrollTop.current = element.scrollTop;
    const next = layout.rangeAround(anchor.current?.id, element.clientHeight);
    if (next.start !== range.start || next.end !== range.end) redraw();
    else if (element.scrollTop < NEAR_TOP) props.onNearTop();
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
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    if (scrollTop === lastScrollTop.current) return;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < 2;
    const staysAtEnd = !anchor.current && scrollTop > lastScrollTop.current;
    anchor.current = isAtEnd || staysAtEnd ? undefined : layout.rowAt(scrollTop);
    lastScrollTop.current = scrollTop;
    redraw();
  };

  /** What the reader expands opens where it is, rather than pushing them to its end. */
  const holdIfExpanding = ({ currentTarget, target }: TargetedMouseEvent<HTMLDivElement>) => {
    const isExpanding = [...currentTarget.querySelectorAll('[aria-expanded="false"]')].some((one) => one === target);
    if (isExpanding) anchor.current = layout.rowAt(currentTarget.scrollTop);
  };

  const scrollToEnd = () => {
    anchor.current = undefined;
    redraw();
  };
  useImperativeHandle(props.handle, () => ({ scrollToEnd }), []);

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
          {props.items.slice(range.start, range.end).map((item) => (
            <div key={item.id} data-id={item.id}>
              {props.renderItem(item)}
            </div>
          ))}
        </div>
        <div class="vr-list-end">{props.children}</div>
      </div>
      {anchor.current && <IconButton icon={ArrowDown} label="Go to the latest message" onClick={scrollToEnd} />}
    </div>
  );
}
