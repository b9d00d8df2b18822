import { CircleAlert } from "lucide-react";
import type { Work } from "../api/generated";
import { Dot } from "../parts/notes";
import { isUnderWay } from "../shell/crew";
import styles from "./WorkState.module.css";

/** How the latest Investigate, Ask lead or Re-analyze of an item goes, or went. */
export function WorkState({ work, inFull }: { work: Work; inFull?: boolean }) {
  return (
    <span className={styles.work} data-work={work.state} data-in-full={inFull} title={work.text}>
      {isUnderWay(work) && <Dot tone={work.state === "running" ? "live" : "idle"} />}
      {work.state === "failed" && <CircleAlert aria-label="Failed" />}
      <bdi>{work.text}</bdi>
    </span>
  );
}
