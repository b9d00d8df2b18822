import type { Detail, Fix } from "../api/generated";
import { runCommand } from "../commands/registry";
import { starting, useWorking } from "../item/asks";
import { Waiting } from "../item/Waiting";
import { Button } from "../parts/Button";
import page from "../parts/page.module.css";
import { isHalted } from "../session/words";
import { useCrewOn } from "../shell/crew";
import { openSession } from "../shell/place";
import { tryAgain } from "./dispatch";
import { FixLinks } from "./FixLinks";
import styles from "./fix.module.css";
import { SessionLine, Unread } from "./marks";
import { findings, isMerged } from "./words";

/** In the detail: how the item's latest fix stands. */
export function FixSection({ detail, fix }: { detail: Detail; fix: Fix }) {
  const { key, work, withheld, draft, waiting = [] } = detail;
  const rereadable = useCrewOn() && !withheld && draft === "";
  const working = useWorking(key, work);
  const pending = starting.useValue().includes(key);
  const facts = [
    fix.batch > 1 ? `Fix ${fix.number} of ${fix.batch}` : "Fix",
    fix.finding && findings[fix.finding],
    fix.is_dismissed && "Dismissed",
  ];
  return (
    <section className={styles.fix} aria-label="Fix">
      <h3>{facts.filter(Boolean).join(" · ")}</h3>
      <p role="status">
        <SessionLine of={fix} inFull />
      </p>
      <FixLinks fix={fix} />
      <div className={page.inline}>
        <Button
          small
          look={fix.card === null ? "plain" : "primary"}
          command="session"
          onClick={() => openSession(fix.session, fix.card)}
        >
          {fix.card === null ? "Open session" : "Answer"}
        </Button>
        <Unread count={fix.unread} />
        {isHalted(fix) && (
          <Button small busy={pending} onClick={() => tryAgain(fix)}>
            {fix.state === "failed" ? "Try again" : "Resume"}
          </Button>
        )}
        {rereadable && (
          <Button small command="reanalyze" busy={working} onClick={() => runCommand("reanalyze")}>
            Re-analyze this
          </Button>
        )}
      </div>
      {isMerged(fix) && waiting.length > 0 && <Waiting waiting={waiting} />}
    </section>
  );
}
