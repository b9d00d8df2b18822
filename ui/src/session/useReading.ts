import { useEffect, useRef, useSyncExternalStore } from "react";
import { followChange } from "../api/changes";
import { call } from "../api/client";

function watchFocus(tell: () => void) {
  window.addEventListener("focus", tell);
  window.addEventListener("blur", tell);
  return () => {
    window.removeEventListener("focus", tell);
    window.removeEventListener("blur", tell);
  };
}

/** Tells the core of `inView`, the last entry on screen. A window in the background is not being read. */
export function useReading(id: number, readUntil: number, inView: number | undefined) {
  const isInFront = useSyncExternalStore(watchFocus, () => document.hasFocus());
  const told = useRef(0);
  useEffect(() => {
    if (!isInFront || inView === undefined || inView <= Math.max(readUntil, told.current)) return;
    told.current = inView;
    // A failure leaves the unread mark, which says enough. The next move tries again.
    call("read_session", { id, until: inView }).then(followChange, () => {
      told.current = 0;
    });
  }, [id, readUntil, inView, isInFront]);
}
