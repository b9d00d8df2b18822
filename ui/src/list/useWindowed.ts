import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback } from "react";
import type { ItemKey } from "../api/generated";

const ROW_HEIGHT = 36;

/** Which of many rows to draw: those in view of `scroller`, where they begin `offset` pixels from its top. */
export function useWindowed(
  rows: { key: ItemKey }[],
  scroller: RefObject<HTMLElement | null>,
  cursor: number,
  offset = 0,
) {
  return useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    // Another function would have every row placed again.
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => ROW_HEIGHT,
    scrollMargin: offset,
    overscan: 6,
    // The cursor's row is always drawn, so that it can hold the focus and be scrolled to.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), cursor])]
          .filter((index) => index >= 0 && index < range.count)
          .sort((a, b) => a - b),
      [cursor],
    ),
  });
}
