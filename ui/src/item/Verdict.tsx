import { useState } from "react";
import type { Detail } from "../api/generated";
import { runCommand, useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Select } from "../parts/inputs";
import { Tag } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { capitalised, categories, judges, priorities } from "../parts/words";
import { useCrewOn } from "../shell/crew";
import { relabel } from "./acts";
import styles from "./DetailPane.module.css";
import { Mute } from "./Mute";
import { isPutAway, standing } from "./state";

export function Verdict({ detail }: { detail: Detail }) {
  const [explained, setExplained] = useState(false);
  const toggle = () => setExplained(!explained);
  useCommands({ why: toggle });
  // With a Lead to ask, "Why?" is the button that asks it.
  const label = useCrewOn() && !detail.withheld ? "Reasons" : "Why?";
  const now = useNow();
  const keys = [detail.key];
  const state =
    detail.handled === "snoozed" && detail.snoozed_until
      ? `Snoozed until ${moment(detail.snoozed_until, now)}`
      : standing(detail);

  return (
    <section className={styles.verdict} aria-label="Verdict">
      <div>
        <Select
          aria-label="Priority"
          value={detail.priority}
          options={priorities}
          onChange={(priority) => relabel(keys, { priority })}
        />
        <Select
          aria-label="Category"
          value={detail.category}
          options={categories}
          onChange={(category) => relabel(keys, { category })}
        />
        {state && state !== categories[detail.category] && <Tag>{state}</Tag>}
      </div>
      <div>
        <p>Judged by {judges[detail.judged_by]}</p>
        {detail.possibly_resolved && !isPutAway(detail) && (
          <Button small look="quiet" command="reopen" onClick={() => runCommand("reopen")}>
            Not resolved
          </Button>
        )}
        <Mute detail={detail} />
        <Button small look="quiet" command="why" aria-expanded={explained} onClick={toggle}>
          {label}
        </Button>
      </div>
      {explained && (
        <dl>
          <dt>Verdict</dt>
          <dd dir="auto">{capitalised(detail.reason)}</dd>
          <dt>Board</dt>
          <dd dir="auto">{capitalised(detail.board_reason ?? "It is not on the Board.")}</dd>
          {detail.resolved_reason && (
            <>
              <dt>Looks resolved</dt>
              <dd dir="auto">{capitalised(detail.resolved_reason)}</dd>
            </>
          )}
        </dl>
      )}
    </section>
  );
}
