import { useState } from "react";
import type { Detail } from "../api/generated";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { inFull, moment, useNow } from "../parts/time";
import { toastProblem } from "../parts/toast";
import { count, judges } from "../parts/words";
import { useCrewOn } from "../shell/crew";
import { reanalyze, useWorking } from "./asks";
import styles from "./ReplyBox.module.css";
import type { Draft } from "./useDraft";

/** Above the reply box: whose draft it holds, what has overtaken it, and a newer one on offer. */
export function DraftNotes({ detail, draft }: { detail: Detail; draft: Draft }) {
  const { key, stale_replies, withheld, work, fix } = detail;
  const { text, by, at, offered } = draft;
  const now = useNow();
  const [confirming, setConfirming] = useState(false);
  const busy = useWorking(key, work);
  const isStale = text !== "" && stale_replies.length > 0;
  const rewritable = useCrewOn() && (isStale || (text === "" && fix !== null)) && !withheld;
  const rewrite = () =>
    by === "owner" && text !== "" ? setConfirming(true) : reanalyze(key).catch(toastProblem);
  useCommands({ reanalyze: rewritable && !busy && rewrite });

  return (
    <>
      {offered && (
        <div className={styles.notice} role="status">
          <strong>The Lead wrote a new draft.</strong>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise */}
          <p className={styles.offered} dir="auto" tabIndex={0} data-scrolls>
            {offered}
          </p>
          <Button small onClick={draft.take}>
            Use the new draft
          </Button>{" "}
          <Button small look="quiet" onClick={draft.keep}>
            Keep the one below
          </Button>
        </div>
      )}
      {text !== "" && (by || isStale) && (
        <div className={styles.byline}>
          <p>
            {by === "owner" ? "Your draft" : by === "lead" ? `Draft by ${judges.lead}` : "Draft"}
            {at && (
              <time dateTime={at} title={inFull(at)}>
                {` · ${moment(at, now)}`}
              </time>
            )}
            {isStale && <strong>{count(stale_replies.length, "reply", "replies")} since this draft</strong>}
          </p>
          {rewritable && (
            <Button small command="reanalyze" busy={busy} onClick={rewrite}>
              Re-analyze this
            </Button>
          )}
        </div>
      )}
      {confirming && (
        <Confirm
          title="Replace your draft?"
          verb="Re-analyze"
          run={() => reanalyze(key)}
          onClose={() => setConfirming(false)}
        >
          <p>The Lead reads the thread again and writes a draft in place of your words. There is no Undo.</p>
        </Confirm>
      )}
    </>
  );
}
