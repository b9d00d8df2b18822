import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { call } from "../api/client";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { isComposing } from "../parts/isComposing";
import { Dot, Problem } from "../parts/notes";
import { isUnderWay, stopRun } from "../shell/crew";
import { move, place } from "../shell/place";
import styles from "./Chat.module.css";
import { Conversation } from "./Conversation";
import { Question } from "./Question";
import { changeTalk, chatQuery, say, talk } from "./talk";

/** The bar at the foot of the Board, and the conversation above it. With the crew off, it can only be read. */
export function Chat({ crewOn }: { crewOn: boolean }) {
  const { data: exchanges = [], error, refetch } = useQuery(chatQuery);
  const { open: unfolded, refused } = talk.useValue();
  const { item, focus } = place.useValue();
  const section = useRef<HTMLElement>(null);
  const [clearing, setClearing] = useState(false);
  const answering = exchanges.find(({ run }) => isUnderWay(run))?.run;
  const hasPast = exchanges.length > 0;
  const hasContent = hasPast || !!error || !!refused;
  const open = unfolded && hasContent;
  const fold = () => changeTalk({ open: false });

  useCommands({
    back: open && !item && fold,
    stopAnswer: answering && (() => stopRun(answering.id)),
    clearChat: hasPast && (() => setClearing(true)),
  });

  useEffect(() => {
    if ((focus !== "question" && focus !== "answer") || !section.current) return;
    // In a narrow window the detail covers the chat.
    if (item && getComputedStyle(section.current).visibility === "hidden") return move({ item: undefined });
    const field = focus === "question" ? section.current.querySelector("textarea") : null;
    // A detail that closes gives the focus to its row, and that must come first.
    const frame = requestAnimationFrame(() => {
      field?.focus();
      move({ focus: undefined });
    });
    return () => cancelAnimationFrame(frame);
  }, [focus, item]);

  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    fold();
    if (event.target instanceof HTMLElement) event.target.blur();
  }

  if (!crewOn && !hasPast) return null;
  return (
    <>
      <section
        ref={section}
        className={styles.chat}
        aria-label="Chat with the Lead"
        data-chat={open ? "open" : "folded"}
        onKeyDown={leaveOnEscape}
      >
        {open && (
          <>
            <header>
              <h2>Chat with the Lead</h2>
              {hasPast && (
                <Button small look="quiet" onClick={() => setClearing(true)}>
                  Clear
                </Button>
              )}
            </header>
            <Conversation exchanges={exchanges} crewOn={crewOn}>
              <Problem problem={error} retry={refetch} />
              {refused && crewOn && <Problem problem={refused.problem} retry={() => say(refused.request)} />}
            </Conversation>
          </>
        )}
        <footer>
          {crewOn ? <Question answering={!!answering} /> : <p>The crew is off. Past chat can be read.</p>}
          {answering && !open && <Dot tone="live" />}
          {hasContent && (
            <Button
              look="quiet"
              icon={open ? ChevronDown : ChevronUp}
              aria-label={open ? "Fold the conversation" : "Show the conversation"}
              aria-expanded={open}
              onClick={() => changeTalk({ open: !open })}
            />
          )}
        </footer>
      </section>
      {clearing && (
        <Confirm
          title="Clear the chat?"
          verb="Clear"
          run={() => call("clear_chat").then(() => changeTalk({ refused: undefined }))}
          onClose={() => setClearing(false)}
        >
          <p>Every question and answer is deleted. Drafts, findings and the Lead’s memory stay.</p>
        </Confirm>
      )}
    </>
  );
}
