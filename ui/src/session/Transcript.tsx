import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, MessageCircleQuestionMark } from "lucide-react";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Transcript as TranscriptData, TranscriptEntry } from "../api/generated";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { move, place } from "../shell/place";
import { Entry } from "./Entry";
import styles from "./Transcript.module.css";
import { useFollowing } from "./useFollowing";
import { useReading } from "./useReading";

const ENTRY_HEIGHT = 48;
const estimateSize = () => ENTRY_HEIGHT;
const isOpenCard = (entry: TranscriptEntry) => entry.kind === "card" && entry.card.state === "open";

export function Transcript({ transcript: { session, entries, read_until } }: { transcript: TranscriptData }) {
  const element = useRef<HTMLElement>(null);
  // The divider stays where the owner found it, while reading moves the mark on.
  const [firstNew] = useState(() => (read_until > 0 ? entries.findIndex(({ id }) => id > read_until) : -1));
  const openCards = useMemo(
    () => entries.flatMap((entry, index) => (isOpenCard(entry) ? [index] : [])),
    [entries],
  );
  const [landing, setLanding] = useState<{ index: number; count: number }>();

  // Entries only grow at the end, so an index names one for good.
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => element.current,
    estimateSize,
    overscan: 6,
    paddingStart: 8,
    paddingEnd: 12,
    // Open cards are always drawn, so that they keep what is typed in them and can take the focus.
    rangeExtractor: useCallback(
      (range: Range) =>
        [
          ...new Set([...defaultRangeExtractor(range), ...openCards, ...(landing ? [landing.index] : [])]),
        ].sort((a, b) => a - b),
      [openCards, landing],
    ),
  });
  const [oldestCard] = openCards;
  const { onScroll, letGo, show, showEnd } = useFollowing(element, rows, oldestCard);
  const { startIndex = 0, endIndex = -1 } = rows.range ?? {};
  useReading(session.id, read_until, rows.isScrolling ? undefined : entries[endIndex]?.id);

  const focus = () => element.current?.focus({ preventScroll: true });
  useCommands({ back: focus });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the first view is chosen once
  useLayoutEffect(() => {
    if (!document.activeElement?.closest("nav[aria-label=Chats]")) focus();
    if (firstNew >= 0 && oldestCard === undefined) show(firstNew);
  }, []);

  const land = (index: number) => setLanding({ index, count: (landing?.count ?? 0) + 1 });
  const { card: wanted } = place.useValue();
  useLayoutEffect(() => {
    // A notification can be ahead of the transcript.
    const index = wanted === undefined ? -1 : entries.findLastIndex(({ id }) => id === wanted);
    if (index < 0) return;
    move({ card: undefined });
    land(index);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each landing
  useLayoutEffect(() => {
    if (!landing) return;
    show(landing.index);
    element.current
      ?.querySelector<HTMLElement>(`[data-index="${landing.index}"] [data-card]`)
      ?.focus({ preventScroll: true });
  }, [landing]);

  // Cards move when another one comes or goes, and when the view jumps to one.
  const arrangement = `${openCards.join()}/${landing?.count}`;
  const isCardHidden = oldestCard !== undefined && (oldestCard < startIndex || oldestCard > endIndex);
  return (
    <div className={styles.frame}>
      <section
        ref={element}
        className={styles.scroller}
        aria-label="Transcript"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
        tabIndex={0}
        data-scrolls
        onScroll={onScroll}
      >
        <ol style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const entry = entries[index];
            return (
              entry && (
                <li
                  key={entry.id}
                  ref={rows.measureElement}
                  data-index={index}
                  data-kind={entry.kind}
                  style={{ top: start }}
                >
                  {index === firstNew && <p className={styles.divider}>New</p>}
                  <Entry entry={entry} arrangement={isOpenCard(entry) ? arrangement : ""} onUnfold={letGo} />
                </li>
              )
            );
          })}
        </ol>
      </section>
      {isCardHidden ? (
        <Button
          small
          look="primary"
          className={styles.jump}
          icon={MessageCircleQuestionMark}
          onClick={() => land(oldestCard)}
        >
          Show the waiting card
        </Button>
      ) : (
        endIndex < entries.length - 1 && (
          <Button small className={styles.jump} icon={ArrowDown} onClick={showEnd}>
            Latest
          </Button>
        )
      )}
    </div>
  );
}
