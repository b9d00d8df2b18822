import { type RefObject, useEffect, useState } from "react";

const IDLE_AFTER_MS = 6000;

/** Whether the owner has pointed at the list, scrolled it or pressed a key in the last few seconds. */
export function useInUse(element: RefObject<HTMLElement | null>): boolean {
  const [inUse, setInUse] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function touch({ target }: Event) {
      if (!(target instanceof Node) || !element.current?.contains(target)) return;
      setInUse(true);
      clearTimeout(timer);
      timer = setTimeout(setInUse, IDLE_AFTER_MS, false);
    }
    const events = ["pointermove", "wheel", "keydown", "focusin"];
    for (const event of events) document.addEventListener(event, touch, { passive: true });
    return () => {
      clearTimeout(timer);
      for (const event of events) document.removeEventListener(event, touch);
    };
  }, [element]);
  return inUse;
}

/** `value` as it was when `still` began, and the way to catch up. It must keep its identity between renders. */
export function useStill<Value>(value: Value, still: boolean): [Value, () => void] {
  const [held, setHeld] = useState(value);
  const follows = !still || held === undefined;
  if (follows && held !== value) setHeld(value);
  return [follows ? value : held, () => setHeld(value)];
}
