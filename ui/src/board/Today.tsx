import { call } from "../api/client";
import type { Board, Overview, Said } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { inFull, moment, useNow } from "../parts/time";
import { toast, toastProblem } from "../parts/toast";
import { move } from "../shell/place";
import styles from "./Today.module.css";
import { TopItems } from "./TopItems";

export function Today({ board, overview }: { board: Board; overview: Overview }) {
  const deliver = useChange(() =>
    call("deliver_digest").then(({ destination }) => {
      if (destination === "self_dm") toast.set({ text: "The digest was sent to you in Slack" });
      else move({ dialog: "digest" });
    }, toastProblem),
  );
  if (overview.item_count === 0) return null;
  // An empty Board speaks for itself below, and only there is it known whether that can be believed.
  const headline = board.needs.groups.some(({ total }) => total > 0) ? board.today : "Today";
  return (
    <section className={styles.today} aria-label="Today">
      <header>
        <h1 title={headline}>
          <Headline text={headline} />
        </h1>
        <Button small look="quiet" command="digest" onClick={() => move({ dialog: "digest" })}>
          Full digest
        </Button>
        {!overview.sample && (
          <Button small look="quiet" busy={deliver.isPending} onClick={() => deliver.mutate()}>
            Digest now
          </Button>
        )}
      </header>
      {board.lead_today && <LeadsSentence said={board.lead_today} />}
      <TopItems entries={board.picks} />
    </section>
  );
}

/** It can be hours old, so it stands under the count and says when it was written. */
function LeadsSentence({ said: { text, at } }: { said: Said }) {
  const now = useNow();
  return (
    <p className={styles.said}>
      <small>
        Radar Lead,{" "}
        <time dateTime={at} title={inFull(at)}>
          {moment(at, now)}
        </time>
      </small>{" "}
      <bdi>{text}</bdi>
    </p>
  );
}

/** The count stands out, and what follows its colon steps back. */
function Headline({ text }: { text: string }) {
  const end = text.indexOf(": ") + 1 || text.length;
  return (
    <>
      <strong>{text.slice(0, end)}</strong>
      {text.slice(end)}
    </>
  );
}
