import { Link2 } from "lucide-react";
import type { EarlierAnswer as Answer } from "../api/generated";
import { runCommand } from "../commands/registry";
import { Button } from "../parts/Button";
import { day, useNow } from "../parts/time";
import { openItem } from "../shell/place";
import styles from "./DetailPane.module.css";

export function EarlierAnswer({ answer }: { answer: Answer }) {
  const now = useNow();
  return (
    <section className={styles.section} aria-label="Earlier answer">
      <header>
        <h3>{answer.is_settled ? "Answered before" : "Asked before"}</h3>
        {answer.permalink && (
          <Button small look="quiet" icon={Link2} command="earlier" onClick={() => runCommand("earlier")}>
            Put the link in the reply
          </Button>
        )}
      </header>
      <button type="button" className={styles.earlier} onClick={() => openItem(answer.key)}>
        <small dir="auto">{answer.summary}</small>
        <span dir="auto">{answer.gist}</span>
        <small>
          <bdi>{answer.answered_by}</bdi> · <bdi>{answer.channel_label}</bdi> · {day(answer.answered_at, now)}
        </small>
      </button>
    </section>
  );
}
