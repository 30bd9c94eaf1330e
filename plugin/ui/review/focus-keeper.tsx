import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * A button that settles something goes away with it. The focus then moves to the nearest `data-holds-focus` around it
 * that is left, rather than to the top of the page, and never to another button, which a second Enter would press.
 */
export function FocusKeeper({ children }: { children: ComponentChildren }) {
  const root = useRef<HTMLDivElement>(null);
  const focused = root.current?.ownerDocument.activeElement;
  const holders = [...(root.current?.querySelectorAll<HTMLElement>('[data-holds-focus]') ?? [])];
  const around =
    focused && root.current?.contains(focused) ? holders.filter((one) => one.contains(focused)) : undefined;
  useLayoutEffect(() => {
    if (around && !focused?.isConnected)
      (around.findLast((one) => one.isConnected) ?? root.current)?.focus({ preventScroll: true });
  });
  return (
    <div class="vr-review" ref={root} tabIndex={-1} onClickCapture={dropSecondClick}>
      {children}
    </div>
  );
}

/** The second half of a double click would press whichever button has moved under the pointer. */
function dropSecondClick(click: MouseEvent): void {
  if (click.detail > 1) click.stopPropagation();
}
