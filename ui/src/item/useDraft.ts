import { useEffect, useState } from "react";
import type { Detail } from "../api/generated";
import { drafts, dropTyped, markSent, releaseDraft, stampOf, typeDraft } from "./drafts";

export type Draft = ReturnType<typeof useDraft>;

/**
 * The text of a reply box. The Lead's new draft takes its place, unless that would change the owner's
 * words or a text that they may be about to send. Then it is `offered`.
 */
export function useDraft(detail: Detail, { inUse, sending }: { inUse: boolean; sending: boolean }) {
  const { key } = detail;
  const typed = drafts.useValue()[key];
  const [shown, setShown] = useState(detail);
  // Kept here, because the owner's next keystroke is saved over it.
  const [offered, setOffered] = useState<Detail>();
  const text = typed?.text ?? shown.draft;
  const over = typed ? typed.over : stampOf(shown);
  const stamp = stampOf(detail);
  const isNews = !sending && stamp !== undefined && stamp !== over;

  // A box that was emptied, or whose text was sent, has no words to keep.
  const givesWay = isNews && typed?.saved && typed.text === "";
  const holds = sending || (!typed && text !== "" && (inUse || offered !== undefined));
  if (!holds && shown !== detail) setShown(detail);
  if (isNews && !givesWay && (holds || typed) && offered !== detail) setOffered(detail);
  if (offered && stampOf(offered) === over) setOffered(undefined);

  useEffect(() => void (givesWay && dropTyped(key)), [givesWay, key]);
  useEffect(() => () => void releaseDraft(key), [key]);

  function take() {
    if (!offered) return;
    // The owner's words may have been saved over it since, so it is saved again.
    if (typed) typeDraft(key, offered.draft, stampOf(offered));
    else setShown(offered);
  }

  const ownAt = detail.draft_by === "owner" ? detail.draft_at : null;
  return {
    text,
    by: typed ? "owner" : shown.draft_by,
    at: typed ? ownAt : shown.draft_at,
    saved: typed?.saved ?? true,
    problem: typed?.problem,
    offered: offered?.draft,
    take,
    keep: () => typeDraft(key, text, offered && stampOf(offered)),
    type: (text: string) => typeDraft(key, text, over),
    markSent(text: string) {
      markSent(key, text, over);
      setOffered(undefined);
    },
  };
}
