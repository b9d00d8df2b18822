import { useEffect, useRef } from "react";
import { move, place } from "../shell/place";

/** For the heading of a section that other parts of the window lead to. */
export function useHeading(section: "crew" | "sessions") {
  const heading = useRef<HTMLHeadingElement>(null);
  const wanted = place.useValue().focus === section;
  useEffect(() => {
    if (!wanted) return;
    heading.current?.scrollIntoView({ block: "start" });
    move({ focus: undefined });
    // After the page has taken the focus, so that Tab goes on from here.
    queueMicrotask(() => heading.current?.focus({ preventScroll: true }));
  }, [wanted]);
  return heading;
}
