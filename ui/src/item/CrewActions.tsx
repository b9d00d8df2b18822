import {
  ChevronDown,
  EyeOff,
  MessageCircleQuestionMark,
  Search,
  Sparkles,
  SquareTerminal,
} from "lucide-react";
import type { Detail } from "../api/generated";
import { runCommand } from "../commands/registry";
import { isStartable, useCanDispatch } from "../fix/dispatch";
import { Button } from "../parts/Button";
import { isUnderWay, stopRun, useCrewOn } from "../shell/crew";
import { useWorking } from "./asks";
import styles from "./DetailPane.module.css";
import { WorkState } from "./WorkState";

export function CrewActions({ detail }: { detail: Detail }) {
  const { key, work, withheld, repositories } = detail;
  const startable = useCanDispatch() && isStartable(detail);
  const crewOn = useCrewOn();
  const busy = useWorking(key, work);
  if (withheld) {
    return (
      <p className={styles.withheld}>
        <EyeOff aria-hidden />
        This channel is never sent to a model.
      </p>
    );
  }
  if (!crewOn && !work && !startable) return null;
  const start = startable && (
    <Button small icon={SquareTerminal} command="start" onClick={() => runCommand("start")}>
      Start
    </Button>
  );
  return (
    <section className={styles.crew} aria-label="Crew">
      {crewOn && (
        <div>
          <span className={styles.joined}>
            <Button
              small
              icon={Search}
              command="investigate"
              busy={busy}
              onClick={() => runCommand("investigate")}
            >
              Investigate
            </Button>
            {repositories.length > 0 && (
              <Button
                small
                icon={ChevronDown}
                aria-label="Investigate in other repositories"
                command="investigateIn"
                busy={busy}
                onClick={() => runCommand("investigateIn")}
              />
            )}
          </span>
          <Button small icon={Sparkles} command="askLead" busy={busy} onClick={() => runCommand("askLead")}>
            Ask lead
          </Button>
          <Button
            small
            icon={MessageCircleQuestionMark}
            command="askWhy"
            onClick={() => runCommand("askWhy")}
          >
            Why?
          </Button>
          {start}
        </div>
      )}
      {!crewOn && start && <div>{start}</div>}
      {work && (
        <p role="status">
          <WorkState work={work} inFull />
          {crewOn && isUnderWay(work) && (
            <Button small look="quiet" onClick={() => stopRun(work.run)}>
              Stop
            </Button>
          )}
        </p>
      )}
    </section>
  );
}
