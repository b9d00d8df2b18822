import { useEffect, useRef, useState } from "react";
import { call } from "../../api/client";
import type { RadarError, WatchPreview } from "../../api/generated";

const PAUSE_MS = 200;

type Answer = { to?: string; preview?: WatchPreview; problem?: RadarError };

/** Follows the text, one call at a time. The last good preview stays while the text is refused. */
export function usePreview(text: string) {
  const [answer, setAnswer] = useState<Answer>({});
  const [refreshes, setRefreshes] = useState(0);
  const inFlight = useRef<Promise<void>>(undefined);
  const asked = `${refreshes} ${text}`;

  useEffect(() => {
    let isStale = false;
    async function ask() {
      if (isStale) return;
      const outcome = await call("preview_watch", { source: { text }, brief: true }).then(
        (preview) => ({ preview }),
        (problem: RadarError) => ({ problem }),
      );
      if (!isStale) setAnswer(({ preview }) => ({ to: asked, preview, ...outcome }));
    }
    const timer = setTimeout(
      () => {
        inFlight.current = inFlight.current?.then(ask) ?? ask();
      },
      inFlight.current ? PAUSE_MS : 0,
    );
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [text, asked]);

  const { preview, problem, to } = answer;
  return { preview, problem, isBehind: to !== asked, refresh: () => setRefreshes(refreshes + 1) };
}
