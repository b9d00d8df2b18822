import { CircleAlert } from "lucide-react";
import type { Job, Work } from "../api/generated";
import { Dot } from "../parts/notes";
import { isUnderWay } from "../shell/crew";
import styles from "./WorkState.module.css";

const failures: Partial<Record<Job, string>> = {
  investigate: "Investigate failed",
  ask: "Ask lead failed",
  reanalyze: "Re-analyze failed",
};

/** A row has no room for a cause, whose first words seldom tell it. */
function briefly({ job, state, text }: Work) {
  if (state === "failed") return failures[job] ?? "Failed";
  return state === "queued" ? "Queued" : text;
}

/** How the latest Investigate, Ask lead or Re-analyze of an item goes, or went. */
export function WorkState({ work, inFull }: { work: Work; inFull?: boolean }) {
  return (
    <span className={styles.work} data-work={work.state} data-in-full={inFull} title={work.text}>
      {isUnderWay(work) && <Dot tone={work.state === "running" ? "live" : "idle"} />}
      {work.state === "failed" && <CircleAlert aria-label="Failed" />}
      <bdi>{inFull ? work.text : briefly(work)}</bdi>
    </span>
  );
}
