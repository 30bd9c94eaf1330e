import { useEffect, useState } from 'preact/hooks';

/** Whether the element that gets `ref` is on screen: not scrolled away, in a hidden tab or in a minimised window. */
export function useInSight() {
  const [element, ref] = useState<HTMLElement | null>(null);
  const [isInSight, setInSight] = useState(false);
  useEffect(() => {
    // A pop-out window has a document and observers of its own.
    const page = element?.ownerDocument;
    if (!element || !page?.defaultView) return setInSight(false);
    let intersects = false;
    const update = () => setInSight(intersects && !page.hidden);
    const observer = new page.defaultView.IntersectionObserver((entries) => {
      intersects = entries.at(-1)?.isIntersecting ?? false;
      update();
    });
    observer.observe(element);
    page.addEventListener('visibilitychange', update);
    return () => {
      observer.disconnect();
      page.removeEventListener('visibilitychange', update);
    };
  }, [element]);
  return { ref, isInSight };
}
