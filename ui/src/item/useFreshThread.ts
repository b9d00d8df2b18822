import { useEffect } from "react";
import { call } from "../api/client";
import type { ItemKey } from "../api/generated";

export const FRESH_EVERY_MS = 15_000;

/** Has the core read a thread again while the owner can see it. The core announces what it finds. */
export function useFreshThread(key: ItemKey, enabled: boolean) {
  useEffect(() => {
    if (!enabled) return;
    let underWay = false;
    const timer = setInterval(async () => {
      if (underWay || document.visibilityState !== "visible") return;
      underWay = true;
      // Nobody asked for this read, and the next poll tells of any trouble.
      await call("keep_fresh", { key }).catch(() => {});
      underWay = false;
    }, FRESH_EVERY_MS);
    return () => clearInterval(timer);
  }, [key, enabled]);
}
