import { useEffect, useRef } from "react";
import type { Overview } from "../api/generated";
import { commands, keyHint, useCommands } from "../commands/registry";
import { ListAndDetail } from "../list/ListAndDetail";
import { type Line, useList } from "../list/useList";
import { showReports } from "../shell/place";
import { Handover } from "./Handover";
import { Insights } from "./insights/Insights";
import styles from "./Reports.module.css";
import { shown } from "./state";
import { Watches } from "./watches/Watches";

const views = { watches: Watches, insights: Insights, handover: Handover };
const NO_ROWS: Line[] = [];
const SCROLL_STEP = 64;

/** An item opens beside the view, as on the Board, so that Esc leads back to the same place. */
export function Reports({ overview }: { overview: Overview }) {
  const { view } = shown.useValue();
  const View = views[view];
  const frame = useRef<HTMLDivElement>(null);
  const list = useList(NO_ROWS, frame);

  const scroller = () =>
    document.activeElement?.closest<HTMLElement>("[data-scrolls]") ??
    frame.current?.querySelector<HTMLElement>("[data-scrolls]");
  useCommands({
    next: () => scroller()?.scrollBy(0, SCROLL_STEP),
    previous: () => scroller()?.scrollBy(0, -SCROLL_STEP),
    // Without it a field would keep every letter key.
    back: !list.open && (() => scroller()?.focus({ preventScroll: true })),
  });

  const lastFocused = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!list.open) lastFocused.current?.focus({ preventScroll: true });
  }, [list.open]);

  return (
    <ListAndDetail list={list} overview={overview} arrivals={0} admit={() => {}}>
      <nav className={styles.views} aria-label="Views">
        {(["watches", "insights", "handover"] as const).map((name) => (
          <button
            key={name}
            type="button"
            aria-current={name === view ? "page" : undefined}
            title={keyHint(name)}
            data-command={name}
            onClick={() => showReports({ view: name })}
          >
            {commands[name].title}
          </button>
        ))}
      </nav>
      <div
        ref={frame}
        className={styles.frame}
        onFocusCapture={({ target }) => {
          lastFocused.current = target;
        }}
      >
        <View overview={overview} />
      </div>
    </ListAndDetail>
  );
}
