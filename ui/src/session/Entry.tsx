import { Info } from "lucide-react";
import { memo } from "react";
import type { Time, TranscriptEntry } from "../api/generated";
import { clock, inFull } from "../parts/time";
import { Card } from "./cards/Card";
import { Folded } from "./Folded";
import { Prose } from "./Prose";
import { Tool } from "./Tool";
import styles from "./Transcript.module.css";
import { stages } from "./words";

type Props = { entry: TranscriptEntry; arrangement: string; onUnfold: () => void };

/** Drawn again only when the entry itself has changed. */
export const Entry = memo(function Entry({ entry, arrangement, onUnfold }: Props) {
  const { id, at } = entry;
  switch (entry.kind) {
    case "owner":
      return (
        <div className={styles.owner}>
          <small>
            You · <Clock at={at} />
          </small>
          <p dir="auto">{entry.text}</p>
        </div>
      );
    case "colleague":
      return (
        <div className={styles.colleague} data-steers={entry.steers}>
          <small>
            <bdi>{entry.name}</bdi> in Slack · {!entry.steers && "observed only · "}
            <Clock at={at} />
          </small>
          <p dir="auto">{entry.text}</p>
        </div>
      );
    case "prompt":
      return (
        <Folded id={id} onUnfold={onUnfold} title={<span>Prompt · {stages[entry.stage]}</span>}>
          <pre className={styles.code}>{entry.text}</pre>
        </Folded>
      );
    case "agent":
      return <Prose text={entry.text} />;
    case "tool":
      return <Tool id={id} call={entry.call} onUnfold={onUnfold} />;
    case "card":
      return <Card id={id} card={entry.card} arrangement={arrangement} />;
    case "note":
      return (
        <p className={styles.note} title={inFull(at)}>
          <Info aria-label="Slack Radar" />
          <bdi>{entry.text}</bdi>
        </p>
      );
  }
});

function Clock({ at }: { at: Time }) {
  return (
    <time dateTime={at} title={inFull(at)}>
      {clock(at)}
    </time>
  );
}
