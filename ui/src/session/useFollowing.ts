import type { Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useLayoutEffect, useRef } from "react";

const NEAR_END = 8;

const isAtEnd = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) =>
  scrollHeight - scrollTop - clientHeight <= NEAR_END;

/**
 * Keeps the transcript's end in view until the owner scrolls up, and again once they are back there. It stops at
 * the top of `card`, the index of the oldest open one, which must hold still while it is read and answered.
 */
export function useFollowing<Scroller extends HTMLElement>(
  element: RefObject<Scroller | null>,
  rows: Virtualizer<Scroller, Element>,
  card: number | undefined,
) {
  const following = useRef(true);
  const lastTop = useRef(0);

  function show(index: number) {
    following.current = index === card;
    rows.scrollToIndex(index, { align: "start" });
  }

  function showEnd() {
    following.current = true;
    if (element.current) element.current.scrollTop = element.current.scrollHeight;
  }

  const size = `${rows.getTotalSize()}/${rows.scrollRect?.height}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: it answers a change of size, or of card
  useLayoutEffect(() => {
    if (following.current && card === undefined) showEnd();
    else if (!following.current && element.current) following.current = isAtEnd(element.current);
  }, [size, card]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each card
  useLayoutEffect(() => {
    if (following.current && card !== undefined) show(card);
  }, [card]);

  function onScroll() {
    const scroller = element.current;
    if (!scroller) return;
    // The end also leaves the view when the transcript grows, which is not the owner's doing.
    const isLeaving = scroller.scrollTop < lastTop.current && !isInView(card);
    if (isAtEnd(scroller)) following.current = true;
    else if (isLeaving) following.current = false;
    lastTop.current = scroller.scrollTop;
  }

  const isInView = (index: number | undefined) =>
    index !== undefined &&
    rows.range !== null &&
    index >= rows.range.startIndex &&
    index <= rows.range.endIndex;

  /** What the owner unfolds must not be pushed out of view. */
  const letGo = useCallback(() => {
    following.current = false;
  }, []);

  return { onScroll, letGo, show, showEnd };
}
