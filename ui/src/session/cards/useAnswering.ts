import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from "react";
import { call } from "../../api/client";
import type { CardAnswer } from "../../api/generated";
import { useChange } from "../../api/queries";

/** Longer than it takes to hold back a click that is on its way. */
export const SETTLES_IN_MS = 600;

export type Answering = ReturnType<typeof useAnswering>;

/** Takes an answer only once the card has stood still for a moment. `arrangement` changes when it may have moved. */
export function useAnswering(card: number, isOpen: boolean, arrangement: string) {
  const [settled, setSettled] = useState<{ arrangement: string }>();
  useEffect(() => {
    if (!isOpen) return;
    const timer = setTimeout(setSettled, SETTLES_IN_MS, { arrangement });
    return () => {
      clearTimeout(timer);
      setSettled(undefined);
    };
  }, [isOpen, arrangement]);
  const change = useChange((answer: CardAnswer) => call("answer_card", { card, answer }));
  const isArmed = isOpen && settled?.arrangement === arrangement && !change.isPending;

  // Two presses can come before `isPending` is drawn.
  const underWay = useRef(false);
  function give(answer: CardAnswer) {
    if (!isArmed || underWay.current) return;
    underWay.current = true;
    change.mutate(answer, {
      onSettled: () => {
        underWay.current = false;
      },
    });
  }

  /** For a button that gives this answer. A held key, or the rest of a double click, began elsewhere. */
  const giving = (answer: CardAnswer) => ({
    busy: !isArmed,
    onClick: (event: MouseEvent) => event.detail <= 1 && give(answer),
    onKeyDown: (event: KeyboardEvent) => event.repeat && event.key !== "Tab" && event.preventDefault(),
  });

  return { isArmed, problem: change.error, give, giving };
}
