import { useCallback, useLayoutEffect, useRef } from "react";

/** The latest `handler` under one identity, so that passing it on redraws nothing. */
export function useStable<Input extends unknown[]>(handler: (...input: Input) => void) {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...input: Input) => latest.current(...input), []);
}
