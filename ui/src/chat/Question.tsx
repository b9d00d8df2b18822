import { ArrowUp } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button } from "../parts/Button";
import { isComposing } from "../parts/isComposing";
import { count } from "../parts/words";
import styles from "./Chat.module.css";
import { changeTalk, say, talk } from "./talk";

const MAX_CHARACTERS = 4000;
const QUICK = ["What needs me first?", "What changed today?", "What keeps coming up?"];

export function Question({ answering }: { answering: boolean }) {
  const { typed, saying } = talk.useValue();
  const question = typed.trim();
  const excess = [...question].length - MAX_CHARACTERS;
  const sendable = question !== "" && excess <= 0;
  const ask = (question: string) => say({ question, key: null });

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    if (sendable) ask(question);
  }

  return (
    <div className={styles.question}>
      <textarea
        aria-label="Ask the lead"
        placeholder="Ask the lead…"
        dir="auto"
        rows={Math.min(4, typed.split("\n").length + Math.floor(typed.length / 90))}
        value={typed}
        onChange={(event) => changeTalk({ typed: event.target.value })}
        onKeyDown={sendOnEnter}
      />
      {excess > 0 && <small role="alert">{count(excess, "character")} too long</small>}
      {typed === "" ? (
        QUICK.map((quick) => (
          <Button key={quick} small look="quiet" busy={saying || answering} onClick={() => ask(quick)}>
            {quick}
          </Button>
        ))
      ) : (
        <Button
          small
          look="primary"
          icon={ArrowUp}
          aria-label="Ask"
          disabled={!sendable}
          busy={saying}
          onClick={() => ask(question)}
        />
      )}
    </div>
  );
}
