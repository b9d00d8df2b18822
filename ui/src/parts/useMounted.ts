import { useEffect, useRef } from "react";

/** For a call that outlasts its component: its outcome must then be told somewhere else. */
export function useMounted() {
  const mounted = useRef(false);
  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
    };
  }, []);
  return mounted;
}
