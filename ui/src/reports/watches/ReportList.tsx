import { useState } from "react";
import type { ReportEntry } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Tag } from "../../parts/notes";
import { inFull, moment, useNow } from "../../parts/time";
import { choose } from "../state";
import styles from "./Watches.module.css";
import { kinds, outcomeOf } from "./words";

const AT_FIRST = 3;
const MORE = 20;

type Props = { watch: string; entries: ReportEntry[]; chosen: number };

export function ReportList({ watch, entries, chosen }: Props) {
  const now = useNow();
  const [most, setMost] = useState(AT_FIRST);
  const listed = entries.filter(({ id }, index) => index < most || id === chosen);
  return (
    <div className={styles.reports}>
      <ul aria-label="Reports">
        {listed.map((entry) => (
          <li key={entry.id}>
            <button
              type="button"
              aria-current={entry.id === chosen || undefined}
              onClick={() => choose(watch, entry.id)}
            >
              <span>{entry.period}</span> {entry.kind !== "run" && <Tag>{kinds[entry.kind]}</Tag>}{" "}
              {!entry.is_kept && !entry.problem && <Tag>Text dropped</Tag>}{" "}
              <span className={styles.outcome} data-failed={entry.problem ? "" : undefined}>
                {outcomeOf(entry)}
              </span>{" "}
              <time dateTime={entry.at} title={inFull(entry.at)}>
                {moment(entry.at, now)}
              </time>
            </button>
          </li>
        ))}
      </ul>
      {listed.length < entries.length && (
        <Button small look="quiet" onClick={() => setMost(most + MORE)}>
          Show older reports
        </Button>
      )}
    </div>
  );
}
